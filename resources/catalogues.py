"""Finds and reads the translations: a folder of gettext .po files for each language.

The .po files are read as they are, so a correction needs no compiling. See docs/installer/languages.md.
"""

import gettext
import json
import logging
import re
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import platformdirs

_QUOTED = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_PART = re.compile(rf"^(msgid|msgid_plural|msgstr)(?:\[\d\])?\s+((?:{_QUOTED}\s*)+)$", re.MULTILINE)
_log = logging.getLogger(__name__)


@dataclass
class Catalogue:
    texts: dict[str, list[str]] = field(default_factory=dict)
    """Each English text's translation. One with a count has a translation for each plural form."""
    plural_form: Callable[[int], int] = lambda count: int(count != 1)


def own_folder() -> Path:
    """Returns where users put their corrections and their own languages, which win over Rollbook's."""
    return platformdirs.user_config_path("rollbook-languages", appauthor=False)


def files(code: str, part: str = "*") -> list[Path]:
    """Returns a language's files, or those of one part such as "window". The user's own come last."""
    return [path for folder in _folders() for path in sorted((folder / code).glob(f"{part}.po"))]


def names() -> dict[str, str]:
    """Returns the code and the own name of English and of each language that has a kiosk.po."""
    found = {"en": "English"}
    for path in (path for folder in _folders() for path in sorted(folder.glob("*/kiosk.po"))):
        name = re.search(r'"Language-Team: *([^<\\"\n]*)', _read(path))
        found.setdefault(path.parent.name, (name[1].strip() if name else "") or path.parent.name)
    return found


@cache
def load(code: str) -> Catalogue:
    """Reads a language. A translation that could not be filled in is left out, so a typing slip stops nothing."""
    catalogue = Catalogue()
    for path in files(code):
        for english, translations in entries(path):
            try:
                if english == [""]:
                    if rule := re.search(r"\bplural=([^;\n]+)", translations[0]):
                        catalogue.plural_form = gettext.c2py(rule[1])
                elif all(translations):
                    check_fields(english, translations)
                    catalogue.texts[english[0]] = translations
            except ValueError as error:
                _log.warning("%s: %r is not used: %s", path, translations[0], error)
    return catalogue


def entries(path: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Yields each entry of a .po file as its English forms and their translations. The header's English is ""."""
    for block in re.split(r"\n\s*\n", _read(path)):
        english: list[str] = []
        translations: list[str] = []
        try:
            for keyword, lines in _PART.findall(block):
                text = "".join(json.loads(line, strict=False) for line in re.findall(_QUOTED, lines))
                (translations if keyword == "msgstr" else english).append(text)
        except ValueError as error:
            _log.warning("%s: %r is not used: %s", path, block, error)
        else:
            if english and translations:
                yield english, translations


def check_fields(english: list[str], translations: list[str]) -> None:
    """Raises ValueError unless each translation has the English's {fields}. A plural form may spell out its count."""
    one, many = _fields(english[0]), _fields(english[-1])
    needed = {found for found in one & many if not (english[1:] and found[0] == "count")}
    for text in translations:
        if any(grouped not in "".join(english) for grouped in re.findall(r"\{\w*:,\}", text)):
            raise ValueError("it takes a {field} for a number")
        if text.count("{}") > max(form.count("{}") for form in english):
            raise ValueError("it has too many {}")
        if not needed <= _fields(text) <= one | many:
            raise ValueError("its {fields} differ from the English")


def _folders() -> tuple[Path, Path]:
    return Path(__file__).with_name("locale"), own_folder()


def _fields(text: str) -> set[tuple[str, str | None, str | None]]:
    # The comma between thousands is English, so a translation may leave it out.
    found = string.Formatter().parse(text.replace(":,}", "}"))
    return {(name, spec, how) for _, name, spec, how in found if name is not None}


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        _log.warning("%s is not used: %s", path, error)
        return ""
