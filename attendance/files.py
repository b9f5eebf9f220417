"""Writing a file so that a failure leaves the earlier one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from attendance.errors import AttendanceError
from resources.language import tr
from storage.files import make_private, publish


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of ``path`` only if the block succeeds.

    Only its owner can read a ``private`` file.
    """
    draft = path.with_name(f".{path.stem}.{os.getpid()}.part{path.suffix}")
    try:
        if private:
            make_private(draft)
        yield draft
        publish(draft, path)
    except OSError as error:
        why = error.strerror or error
        raise AttendanceError(
            tr("{path} could not be written: {why}.").format(path=path, why=why),
            tr("Close it if it is open in another program, or choose another place."),
        ) from error
    finally:
        if draft.exists():
            draft.unlink()
