"""Reads the words and codes with which clocks say that a punch is in or out."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from attendance.errors import AttendanceError
from attendance.names import tidy
from resources.language import tr
from storage.tables.punches import Direction as Direction

MOST_ASKED = 12
_ACTS = "check checked clock clocked punch punched sign signed time c break lunch meal overtime ot"
_WAYS: tuple[Direction, ...] = "in", "out"
_WORDS: dict[str, Direction] = {
    **{act + way: way for act in ("", *_ACTS.split()) for way in _WAYS},
    **dict.fromkeys(("i", "entry", "entrada", "enter", "dutyon", "onduty", "breakend", "endbreak"), "in"),
    **dict.fromkeys(("o", "exit", "salida", "dutyoff", "offduty", "breakstart", "startbreak"), "out"),
    **dict.fromkeys(("unspecified", "undefined", "sinindicar", "none"), "unspecified"),
}
_LEGEND = re.compile(r"(\d+) ?[=:] ?([^\d,;)]+)")


class DirectionsNeeded(AttendanceError):
    """It is unclear what ``words`` mean. Ask, and read again with ``Options.directions``."""

    def __init__(self, header: str, rows: Mapping[str, int]) -> None:
        self.words = list(rows)[:MOST_ASKED]
        cause = tr("Row {row}: it is unclear whether these, in the column {header}, mean in or out: {words}.")
        shown = ", ".join(repr(word[:40]) for word in self.words)
        super().__init__(
            cause.format(row=min(rows.values()), header=header, words=shown),
            tr("Say whether each is in, out or no direction."),
        )


def _key(cell: str) -> str:
    return tidy(unicodedata.normalize("NFKC", cell)).casefold()


def _known(word: str) -> Direction | None:
    return _WORDS.get("".join(filter(str.isalpha, word)))


def _is_only_code(word: str, words: Collection[str]) -> bool:
    """Whether the column holds just this number, as when no one presses the clock's in and out keys."""
    return word.isdecimal() and len(words) == 1


def resolve(rows: Mapping[str, int], header: str, answers: Mapping[str, Direction]) -> dict[str, Direction]:
    """Returns the direction of each cell in ``rows``, which gives the first row that holds it.

    Clocks disagree about numbers, so one is asked about unless the header explains it, as "(0=In, 1=Out)" does.
    """
    said = {code: _known(word) for code, word in _LEGEND.findall(_key(header))}
    said |= {_key(word): way for word, way in answers.items()}
    words = {word for word in map(_key, rows) if word.strip("-")}
    found: dict[str, Direction] = {}
    unknown: dict[str, tuple[str, int]] = {}
    for cell, row in rows.items():
        word = _key(cell)
        if way := said.get(word) or _known(word):
            found[cell] = way
        elif not word.strip("-") or _is_only_code(word, words):
            found[cell] = "unspecified"
        else:
            unknown.setdefault(word, (tidy(cell), row))
    if unknown:
        raise DirectionsNeeded(tidy(header), dict(unknown.values()))
    return found
