"""The log of faults, which is safe to send to whoever is helping."""

import logging
import re
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

_LARGEST_BYTES = 1_000_000
_OLDER_FILES = 3
_LONGEST_LINE = 500
_HIDDEN = [
    # Cameras take passwords before the host, in the path and in the query, and with any characters in them.
    (re.compile(r"://.*"), "://[hidden]"),
    (re.compile(r"(?i)((?:pass(?:word|phrase|wd)?|pwd|\bpin|token|secret)['\"]?\s*[=:]).+"), r"\1[hidden]"),
    (re.compile(r"\$argon2\S+|\b[0-9a-fA-F]{64,}"), "[hidden]"),
    # A library's message can quote the bytes or the array that it was given.
    (re.compile(r"\bb['\"].*"), "[bytes]"),
    (re.compile(r"\[(?:[-+\d.e,\[\]\s]|\.\.\.){20,}"), "[numbers] "),
]


def without_secrets(text: str) -> str:
    """Returns the text without anything that may be a secret or face data."""
    for pattern, replacement in _HIDDEN:
        text = pattern.sub(replacement, text)
    return "\n".join(line[:_LONGEST_LINE] for line in text.splitlines())


class _DiscreetFormatter(logging.Formatter):
    """Hides secrets in the finished text, so that tracebacks are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class _PrivateLog(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).touch(mode=0o600)
        return super()._open()

    def handleError(self, record: logging.LogRecord) -> None:
        """Ignores a disk error, which is reported elsewhere. The default would print the record unfiltered."""


def path(folder: Path) -> Path:
    return folder / "rollbook.log"


def start(folder: Path) -> None:
    """Sends this process's warnings and faults to the data folder's log, instead of to any earlier one."""
    stop()
    handler = _PrivateLog(
        path(folder),
        maxBytes=_LARGEST_BYTES,
        backupCount=_OLDER_FILES,
        encoding="utf-8",
        errors="backslashreplace",
        delay=True,
    )
    handler.setFormatter(_DiscreetFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.getLogger().addHandler(handler)


def stop() -> None:
    root = logging.getLogger()
    for handler in [handler for handler in root.handlers if isinstance(handler, _PrivateLog)]:
        root.removeHandler(handler)
        handler.close()
