"""Commands for classes and roll call."""
