"""The open cameras: their threads, their pictures and the work done on their frames."""
