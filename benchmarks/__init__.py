import gui  # noqa: F401  (sets PySide up as Rollbook does, before any benchmark imports it)
