class RecognitionError(Exception):
    """A failure whose message is fit to show to the user."""
