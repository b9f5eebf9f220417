"""The tables of classes, their marks and school days."""
