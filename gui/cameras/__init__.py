"""The screens for adding, listing and choosing cameras."""
