"""The window. It does its work through ``attendance``, and is the only package that imports Qt."""
