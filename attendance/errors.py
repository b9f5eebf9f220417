"""Failures that the user can understand and act on."""

import errno

from recognition.errors import RecognitionError
from storage import errors as storage_errors
from storage.errors import KeyUnavailable as KeyUnavailable
from storage.errors import is_damage as is_damage


class AttendanceError(Exception):
    """A failure whose message is fit to show to the user."""


def explain(error: BaseException) -> str | None:
    """One plain message for an expected failure. None means that it is a fault in Rollbook."""
    if isinstance(error, AttendanceError | RecognitionError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return storage_errors.DISK_FULL
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
    return storage_errors.explain(error)
