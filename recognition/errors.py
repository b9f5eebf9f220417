"""The failure that recognition raises."""

from resources.problems import Problem


class RecognitionError(Problem):
    """A photo, a recording, a camera or a model cannot be used."""
