"""One spelling for the names and IDs that people type."""

import unicodedata
from collections.abc import Iterable
from typing import Protocol, TypeVar

from attendance.errors import AttendanceError

LONGEST = 200
# Invisible characters that come along with pasted text. The joiners that some scripts need are kept.
_DIRECTION_MARKS = 0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)
_INVISIBLE = dict.fromkeys([*range(9), *range(14, 28), 0x7F, 0xAD, 0x200B, 0x2060, 0xFEFF, *_DIRECTION_MARKS])


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def uuid(self) -> str: ...


N = TypeVar("N", bound=Named)


def tidy(text: str) -> str:
    """One spelling for what looks the same: macOS writes accents in folder names decomposed."""
    if not text.isprintable():
        text = text.translate(_INVISIBLE)
    return " ".join(unicodedata.normalize("NFC", text).split())


def checked(text: str, what: str) -> str:
    text = tidy(text)
    if not 0 < len(text) <= LONGEST:
        raise AttendanceError(f"Give {what}, of at most {LONGEST} characters.")
    return text


def named(records: Iterable[N], name: str) -> N | None:
    wanted = tidy(name).casefold()
    return next((record for record in records if record.name.casefold() == wanted), None)


def require(records: list[N], name: str, what: str) -> N:
    if found := named(records, name):
        return found
    known = ", ".join(record.name for record in records[:20])
    raise AttendanceError(
        f"There is no {what} named {name}. " + (f"There are: {known}." if known else "Add it first.")
    )


def free_name(record: N, others: Iterable[N], what: str) -> str:
    """The record's tidied name, if no other has it."""
    name = checked(record.name, f"the {what} a name")
    if named((other for other in others if other.uuid != record.uuid), name):
        raise AttendanceError(f"The name {name} is already in use. Choose another, or edit that one.")
    return name
