"""The window: a thin face on ``attendance``, and the only place that imports Qt."""
