"""Translates what users read. docs/installer/languages.md says how to correct or add a language.

Translate a whole sentence and fill it in afterwards: ``tr("Hello, {name}").format(name=name)``.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from resources import catalogues, language_choice

LANGUAGES = catalogues.names()
"""The languages of the kiosk and the consent notice: each one's code, and its name in that language."""
WINDOW_LANGUAGES = {
    code: name for code, name in LANGUAGES.items() if code == "en" or catalogues.files(code, "window")
}
"""Those that the whole window comes in."""
_RIGHT_TO_LEFT = ("ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi")
_spoken = ContextVar("language", default="")
_usual = language_choice.for_commands(WINDOW_LANGUAGES)


def use_window_language() -> None:
    """Makes the window's language the usual one. Call it before the modules that translate as they load."""
    global _usual
    _usual = language_choice.for_window(WINDOW_LANGUAGES)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Makes ``tr`` and ``trn`` use a language inside the block, on this thread only. An unknown one is English."""
    token = _spoken.set(code if code in LANGUAGES else "en")
    try:
        yield
    finally:
        _spoken.reset(token)


def spoken() -> str:
    """Returns the code of the language that ``tr`` uses just now."""
    return _spoken.get() or _usual


def is_right_to_left(code: str) -> bool:
    return code.partition("_")[0] in _RIGHT_TO_LEFT


def tr(text: str) -> str:
    """Translates a text. One that has no translation stays in English."""
    return catalogues.load(spoken()).texts.get(text, [text])[0]


def trn(one: str, many: str, count: int, **values: object) -> str:
    """Translates a sentence in the plural form for ``count``, and fills in ``count`` and the other values."""
    return translate_plural(one, many, count).format(count=count, **values)


def translate_plural(one: str, many: str, count: int) -> str:
    """Translates a sentence in the plural form for ``count``, and leaves its fields to be filled in."""
    catalogue = catalogues.load(spoken())
    forms = catalogue.texts.get(one) or [one if count == 1 else many]
    return forms[min(catalogue.plural_form(count), len(forms) - 1)]


def count_text(count: int) -> str:
    """Writes a whole number with the thousands separator, if any, that the translation gives it."""
    return tr("{count:,}").format(count=count)


def mark(text: str) -> str:
    """Lists a text for translators and returns it unchanged. For a text that is translated later, when shown."""
    return text
