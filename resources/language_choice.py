"""Chooses the language of the window and of the commands."""

import ctypes
import locale
import os
import plistlib
import re
import sys
from collections.abc import Collection
from pathlib import Path

from resources.catalogues import own_folder


def for_commands(available: Collection[str]) -> str:
    """Returns ROLLBOOK_LANGUAGE or English. Never the system's, so a script gets the same output everywhere."""
    return _first_of(available, os.environ.get("ROLLBOOK_LANGUAGE", ""))


def for_window(available: Collection[str]) -> str:
    """Returns the first available of the saved choice, ROLLBOOK_LANGUAGE and the system's languages, or English."""
    return _first_of(available, saved(), os.environ.get("ROLLBOOK_LANGUAGE", ""), *of_system())


def _first_of(available: Collection[str], *names: str) -> str:
    for name in names:
        # Such as es_MX.UTF-8 or es-419.
        parts = re.split(r"[-_.@]", name.lower())
        for code in ("_".join(parts[:2]), parts[0]):
            if code in available:
                return code
    return "en"


def saved() -> str:
    """Returns the code of the language that was picked, or "" to follow the system."""
    try:
        return _file().read_text(encoding="utf-8").strip()
    except (OSError, UnicodeError):
        return ""


def save(code: str) -> None:
    """Picks the language for the next start. It is kept outside the data folder, which opens too late to say."""
    _file().parent.mkdir(parents=True, exist_ok=True)
    _file().write_text(code, encoding="utf-8")


def of_system() -> list[str]:
    """Returns the names of the languages that the user has asked the system for, the most wanted first."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if names := os.environ.get(variable):
            return names.split(":")
    if sys.platform == "win32":
        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    return _of_mac() if sys.platform == "darwin" else []


def _of_mac() -> list[str]:
    try:
        preferences = (Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
        return list(plistlib.loads(preferences).get("AppleLanguages", []))
    except (OSError, ValueError):
        return []


def _file() -> Path:
    return own_folder() / "window.txt"
