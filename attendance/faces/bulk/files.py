"""Lists the files of a folder or a ZIP under readable names, and reads them as photos."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path, PurePosixPath

import cv2

from attendance.faces import enrolment
from attendance.faces.bulk.archive import Archive
from attendance.names import tidy
from recognition.engines.engine import Engine
from recognition.faces import Image
from recognition.sources import photos
from resources.problems import Problem

# Those of Windows, which a ZIP uses without saying which. The first that fits is taken.
_CODE_PAGES = "850 1252 852 1250 866 1251 857 1254 737 1253 775 862 720 1256 1258 874 932 936 949 950".split()  # noqa: SIM905
_NAMES_TRIED = 100


@dataclass(frozen=True, eq=False)
class File:
    parts: tuple[str, ...]
    """Its folders and name, within the chosen folder or ZIP."""
    source: Path | Callable[[str], bytes]
    """Its path, or a function that is given its name and unpacks it."""

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.parts[-1]).suffix.casefold()

    @property
    def is_photo(self) -> bool:
        return self.suffix in photos.SUFFIXES

    def read(self, longest: int = photos.LONGEST_SIDE) -> Image:
        source = self.source if isinstance(self.source, Path) else self.source(self.name)
        return photos.read_named(source, self.name, longest)[0]

    def examine(self, engine: Engine) -> enrolment.Photo:
        return enrolment.read_and_examine(engine, self.read, self.name)

    def thumbnail(self, side: int) -> bytes:
        """Returns a small copy as a BMP file, or no bytes if the photo cannot be read."""
        try:
            return cv2.imencode(".bmp", self.read(side))[1].tobytes()
        except Problem:
            return b""


def stem(name: str) -> str:
    """Removes a photo's ending. Windows hides endings, so people often type a second one."""
    while (suffix := PurePosixPath(name).suffix).casefold() in photos.SUFFIXES:
        name = name.removesuffix(suffix)
    return name.strip()


def listing(path: Path, opened: ExitStack, is_known: Callable[[str], bool]) -> list[File]:
    """Lists the files in name order, without hidden and system files. A ZIP stays open until ``opened`` closes.

    ``is_known`` says whether a name belongs to someone, which helps to tell the code page of the names.
    """
    found: list[tuple[bytes, Path | Callable[[str], bytes]]]
    if path.is_dir():
        found = [(os.fsencode(file.relative_to(path)), file) for file in photos.files_in(path)]
    elif path.suffix.casefold() in photos.SUFFIXES and path.exists():
        found = [(os.fsencode(path.name), path)]
    else:
        archive = Archive(path)
        opened.callback(archive.close)
        found = [(name, partial(archive.read, entry)) for name, entry in archive.files()]
    names = _decoded([name for name, _ in found], is_known)
    files = [
        File(parts, source)
        for name, (_, source) in zip(names, found, strict=True)
        if not name.endswith("\\") and (parts := _parts(name))
        if not any(photos.is_stray(Path(part)) for part in parts)
    ]
    # The slash in front makes numbers sort before letters.
    return sorted(files, key=lambda file: photos.name_order(Path(f"/{file.name}")))


def _parts(name: str) -> tuple[str, ...]:
    return tuple(part for part in map(tidy, re.split(r"[/\\]", name)) if part not in ("", ".", ".."))


def _decoded(names: Sequence[bytes], is_known: Callable[[str], bool]) -> list[str]:
    """Reads each name as UTF-8, or else in the code page that makes the most sense of all such names."""
    texts = {}
    for name in names:
        with suppress(UnicodeDecodeError):
            texts[name] = name.decode()
    tried = [name for name in names if name not in texts][:_NAMES_TRIED]

    def sense(page: str) -> tuple[int, int]:
        read = [name.decode(page, "replace") for name in tried]
        return sum(is_known(stem(part)) for name in read for part in _parts(name)), -sum(map(_oddities, read))

    page = max((f"cp{number}" for number in _CODE_PAGES), key=sense)
    return [texts.get(name) or name.decode(page, "replace") for name in names]


def _oddities(name: str) -> int:
    """Counts the signs of a wrong code page: symbols, and capitals after small letters."""
    return sum(
        not letter.isalpha() or (letter.isupper() and before.islower())
        for before, letter in pairwise(f" {name}")
        if not letter.isascii()
    )
