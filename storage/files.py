"""Files that only their owner can read, and that survive a power cut."""

import os
import stat
from contextlib import suppress
from pathlib import Path


def make_private(path: Path) -> None:
    """Makes a file for its owner only. An existing one is not opened: closing it would drop SQLite's locks on it."""
    if not path.exists():
        path.touch(mode=0o600)


def make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    mode = folder.stat().st_mode
    # A sticky folder is everyone's, like /tmp. Some disks have no permissions; the doctor reports both.
    if mode & 0o077 and not mode & stat.S_ISVTX:
        with suppress(OSError):
            folder.chmod(mode & 0o700)


def sync_folder(folder: Path) -> None:
    """Flushes a folder's list of names to disk. Windows and some network disks neither need nor allow it."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def append(path: Path, text: str) -> None:
    """Appends text to a private file, and flushes it to disk."""
    make_private(path)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    sync_folder(path.parent)


def publish(draft: Path, path: Path) -> None:
    """Renames a finished draft to ``path``, which at every moment is the whole old file or the whole new one."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    sync_folder(path.parent)
