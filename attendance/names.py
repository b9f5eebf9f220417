"""Tidies, checks and looks up the names and IDs that people type."""

import unicodedata
from collections.abc import Iterable
from functools import reduce
from typing import Protocol, TypeVar

from attendance.errors import AttendanceError
from resources.language import tr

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
    """Gives text that looks the same one spelling. macOS, for one, writes accents as separate characters."""
    if not text.isprintable():
        text = text.translate(_INVISIBLE)
    return " ".join(unicodedata.normalize("NFC", text).split())


def checked(text: str, request: str) -> str:
    """Returns the text tidied. If it is empty or too long, raises with ``request``, filling in its {most}."""
    text = tidy(text)
    if not 0 < len(text) <= LONGEST:
        raise AttendanceError(request.format(most=LONGEST))
    return text


def either(choices: Iterable[str]) -> str:
    """Joins at least one choice with "or"."""
    return reduce(lambda one, other: tr("{one} or {other}").format(one=one, other=other), choices)


def named(records: Iterable[N], name: str) -> N | None:
    wanted = tidy(name).casefold()
    return next((record for record in records if record.name.casefold() == wanted), None)


def require(records: list[N], name: str, missing: str) -> N:
    """Returns the record of that name, or raises with the sentence ``missing``, filling in its {name}."""
    if found := named(records, name):
        return found
    known = ", ".join(record.name for record in records[:20])
    remedy = tr("There are: {names}.").format(names=known) if known else tr("Add it first.")
    raise AttendanceError(missing.format(name=name), remedy)


def free_name(record: N, others: Iterable[N]) -> str:
    """Returns the record's tidied name. Raises if another record has it."""
    name = checked(record.name, tr("Give it a name, of at most {most} characters."))
    if named((other for other in others if other.uuid != record.uuid), name):
        cause = tr("The name {name} is already in use.").format(name=name)
        raise AttendanceError(cause, tr("Choose another, or edit that one."))
    return name
