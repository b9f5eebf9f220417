"""Tidies, checks, sorts and looks up the names and IDs that people type."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple, Protocol, TypeVar

from attendance.errors import AttendanceError
from resources.language import tr

LONGEST = 200
# Invisible characters that come along with pasted text. The joiners that some scripts need are kept.
_DIRECTION_MARKS = 0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)
_INVISIBLE = dict.fromkeys([*range(9), *range(14, 28), 0x7F, 0xAD, 0x200B, 0x2060, 0xFEFF, *_DIRECTION_MARKS])
_PARTICLES = {
    *("af", "al", "av", "da", "das", "de", "dei", "del", "della", "den", "der", "di", "do", "dos", "du"),
    *("el", "la", "las", "le", "los", "'t", "te", "ten", "ter", "van", "vom", "von", "y", "zu", "zur"),
}
_SUFFIXES = "jr", "jnr", "sr", "snr", "ii", "iii", "iv", "júnior", "filho"
_NOTE = re.compile(r"\(.*?\)")
# The languages whose lists put "van der Berg" under B, that give people two surnames, and that write it first.
_SKIP_PARTICLES = "ca", "da", "de", "es", "fi", "gl", "nb", "nl", "pt", "sv"
_TWO_SURNAMES = "ca", "es", "gl"
_SURNAME_FIRST = "hu", "ja", "ko", "vi", "zh"


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def uuid(self) -> str: ...


N = TypeVar("N", bound=Named)


def tidy(text: str) -> str:
    """Removes invisible characters and extra spaces, and joins accents to their letters, which macOS does not."""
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


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


class Alphabet(NamedTuple):
    language: str
    """Its two-letter code."""
    key: Callable[[str], Any]
    """Gives a text's sort key."""


def plain_alphabet() -> Alphabet:
    """Returns an alphabet that ignores case and accents."""
    return Alphabet("en", _without_accents)


_find_alphabet = plain_alphabet


def use_alphabet(find: Callable[[], Alphabet] = plain_alphabet) -> None:
    """Sets how ``by_surname`` finds the user's alphabet, which only Qt knows on every system."""
    global _find_alphabet
    _find_alphabet = find
    by_surname.cache_clear()


@lru_cache(maxsize=50_000)
def by_surname(name: str) -> tuple[Any, Any]:
    """Returns a key that sorts full names by surname and then by given names, in the user's alphabet."""
    language, key = _find_alphabet()
    surname, given = _split(name, language)
    while language in _SKIP_PARTICLES and len(surname) > 1 and surname[0].casefold() in _PARTICLES:
        given.append(surname.pop(0))
    return key(" ".join(surname)), key(" ".join(given))


def _split(name: str, language: str) -> tuple[list[str], list[str]]:
    """Returns the words of the surname, and the other words. A comma says where the surname ends."""
    words, ending = _NOTE.sub("", name).split() or [name], list[str]()
    while len(words) > 2 and words[-1].strip(".,").casefold() in _SUFFIXES:
        ending.insert(0, words.pop())
    before, _, after = " ".join(words).rstrip(",").partition(",")
    if after:
        return before.split(), after.split() + ending
    words = before.split()
    if language in _SURNAME_FIRST:
        return words[:1], words[1:] + ending
    start = len(words)
    for _ in range(2 if language in _TWO_SURNAMES else 1):
        if start > 1:
            start -= 1
        # The first word is a given name, even Van or Della, unless it is in lower case.
        while start > 0 and words[start - 1].casefold() in _PARTICLES and (start > 1 or words[0].islower()):
            start -= 1
    return (words[start:], words[:start] + ending) if len(words) > 1 else (words, ending)


def some_of(names: Sequence[str], most: int) -> str:
    """Lists the first few names for a note, and says how many more there are."""
    listed = ", ".join(names[:most])
    more = tr("{names} and {count:,} more").format(names=listed, count=len(names) - most)
    return more if len(names) > most else listed
