"""Chooses and cuts out the face samples that are kept for a person."""
