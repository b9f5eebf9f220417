"""Classes and roll call."""
