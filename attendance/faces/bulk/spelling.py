"""Compares people's names as they are written in file names: in either order, in any case, with or without accents."""

import re
import unicodedata

_SEPARATORS = re.compile(r"[\s_,.;+&#()\[\]‐-―·・-]+")
_APOSTROPHES = dict.fromkeys(map(ord, "'’‘`´ʼ"))
# Only the accents of Latin, Greek and Cyrillic: in other scripts, a mark makes a different letter.
_PLAIN = dict.fromkeys(range(0x300, 0x370)) | str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
)
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def words(text: str) -> list[str]:
    """Splits text into words in lower case, with their accents."""
    text = unicodedata.normalize("NFKC", text.translate(_APOSTROPHES)).casefold()
    return [word for word in _SEPARATORS.split(text) if word]


def plain(word: str) -> str:
    return word if word.isascii() else unicodedata.normalize("NFD", word).translate(_PLAIN)


def key(text: str) -> str:
    """Returns the text without case, accents or separators."""
    return plain("".join(words(text)))


def keys(name: str) -> set[str]:
    """Returns the ``key`` of each way to write a name. The surname may be any number of words, first or last.

    The words are not otherwise reordered: Ana García López is not Ana López García.
    """
    parts = words(name)
    orders = ["".join(parts[at:] + parts[:at]) for at in range(len(parts))]
    return {plain(spelt) for order in orders for spelt in (order, order.translate(_SPELT_OUT))}


def accents_differ(one: str, other: str) -> bool:
    """Whether a word has accents in both names, but different ones: Hùng is not Hưng."""
    ours, theirs = ({word for word in words(name) if not word.isascii()} for name in (one, other))
    return bool({*map(plain, ours - theirs)} & {*map(plain, theirs - ours)})


def is_part_of(part: str, name: str) -> bool:
    """Whether every word of ``part`` is a word of the name, or the initial of one."""
    known = {form for word in words(name) for form in (*keys(word), plain(word)[:1])}
    return all(plain(word) in known for word in words(part))
