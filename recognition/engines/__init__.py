"""The engines, which find faces and turn them into features, and their model files."""
