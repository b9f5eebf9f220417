"""Keeps a failure at the kiosk in the language of the person who stands there."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from attendance.errors import AttendanceError
from resources.language import speaking, spoken, tr
from resources.problems import Problem


@contextmanager
def explained_in(language: str) -> Iterator[None]:
    """Like ``speaking``, for a job. Faults of the disk or database have only the window's words, so they are logged."""
    is_usual = language == spoken()
    with speaking(language):
        try:
            yield
        except Exception as error:
            if is_usual or isinstance(error, AttendanceError):
                raise
            logging.getLogger("rollbook").error("The kiosk failed", exc_info=error)
            raise Problem(tr("This computer has a fault."), tr("Tell the administrator.")) from error
