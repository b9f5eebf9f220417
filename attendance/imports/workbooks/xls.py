"""Measures an xls file without loading its cells. The formats are Microsoft's [MS-CFB] and [MS-XLS]."""

from collections.abc import Iterator, Sequence
from struct import Struct, unpack_from

from attendance.imports.workbooks.budget import MERGE_CELLS, Budget

_BOF, _EOF, _PASSWORD, _SHEET, _STRINGS, _CONTINUE = 0x809, 0xA, 0x2F, 0x85, 0xFC, 0x3C
_DIMENSIONS, _MERGED, _SHARED_CELL, _NUMBERS = 0x200, 0xE5, 0xFD, 0xBD
_CELLS = {0x6, 0xD6, 0x203, 0x204, 0x205, 0x27E, _SHARED_CELL, _NUMBERS}
_WHOLE_SHEET = 65_537 * 257
_pair, _shared_cell = Struct("<HH").unpack_from, Struct("<6xI").unpack_from


def measure(data: bytes, budget: Budget) -> None:
    """Takes what the workbook needs from ``budget``. Raises ValueError or struct.error if it is damaged."""
    for stream in _workbook_streams(data):
        starts, pieces, last = [], [], 0
        for kind, at, size in _records(stream, 0):
            last = last if kind == _CONTINUE else kind
            if kind == _PASSWORD:
                raise ValueError("password")
            if kind == _SHEET:
                starts.append(unpack_from("<I", stream, at)[0])
            elif last == _STRINGS:
                pieces.append(stream[at : at + size])
        strings = _string_sizes(pieces)
        for start in starts:
            _measure_sheet(stream, start, strings, budget)


def _numbers(data: bytes) -> tuple[int, ...]:
    return unpack_from(f"<{len(data) // 4}I", data)


def _chain(sectors: bytes, size: int, following: Sequence[int], sector: int) -> bytes:
    """Joins the sectors of one stream, from its first."""
    seen: dict[int, bytes] = {}
    while sector < len(following) and sector not in seen:
        seen[sector], sector = sectors[sector * size : (sector + 1) * size], following[sector]
    return b"".join(seen.values())


def _workbook_streams(data: bytes) -> Iterator[bytes]:
    """Yields the workbook from the small file system that an xls file is."""
    size = 4096 if unpack_from("<H", data, 30)[0] == 12 else 512
    directory, _, _, small_table, _, more = unpack_from("<6I", data, 48)
    sectors, tables, seen = data[size:], list(_numbers(data[76:512])), set()
    while more not in seen and (listed := _numbers(sectors[more * size : (more + 1) * size])):
        seen.add(more)
        tables += listed[:-1]
        more = listed[-1]
    following = _numbers(b"".join(sectors[at * size : (at + 1) * size] for at in dict.fromkeys(tables)))
    entries = _chain(sectors, size, following, directory)
    for at in range(0, len(entries) - 127, 128):
        name = entries[at : at + 64].decode("utf-16-le", "replace").partition("\0")[0]
        first, length = unpack_from("<II", entries, at + 116)
        if name.lower() not in ("workbook", "book"):
            continue
        if length >= 4096:
            yield _chain(sectors, size, following, first)
        else:
            small = _chain(sectors, size, following, unpack_from("<I", entries, 116)[0])
            yield _chain(small, 64, _numbers(_chain(sectors, size, following, small_table)), first)


def _records(stream: bytes, at: int) -> Iterator[tuple[int, int, int]]:
    """Yields the kind, position and size of each record up to the end of a sheet, passing over its charts."""
    depth, end = 0, len(stream) - 4
    while at <= end:
        kind, size = _pair(stream, at)
        if kind == _BOF:
            depth += 1
        elif kind == _EOF:
            if (depth := depth - 1) < 1:
                return
        elif depth < 2:
            yield kind, at + 4, size
        at += 4 + size


def _string_sizes(pieces: list[bytes]) -> list[int]:
    """Returns the length of each shared string. One may go on in the next piece, with a new width of letter."""
    sizes: list[int] = []
    rest = iter(pieces)
    piece, at = next(rest, b""), 8
    while True:
        while at >= len(piece):
            at, piece = at - len(piece), next(rest, b"")
            if not piece:
                return sizes
        left, flags = unpack_from("<HB", piece, at)
        sizes.append(left)
        at, extra = at + 3, 0
        for flag, form, size, each in ((8, "<H", 2, 4), (4, "<I", 4, 1)) if flags & 12 else ():
            if flags & flag:
                at, extra = at + size, extra + each * unpack_from(form, piece, at)[0]
        while left > (fit := (len(piece) - at) >> (flags & 1)):
            left, piece, at = left - fit, next(rest, b""), 1
            (flags,) = unpack_from("B", piece)
        at += (left << (flags & 1)) + extra


def _measure_sheet(stream: bytes, start: int, strings: list[int], budget: Budget) -> None:
    height = width = count = text = at = 0
    for kind, at, size in _records(stream, start):
        if kind in _CELLS:
            row, column = _pair(stream, at)
            count += 1
            if kind == _NUMBERS:
                column += size // 6 - 2
            elif kind == _SHARED_CELL and (number := _shared_cell(stream, at)[0]) < len(strings):
                text += strings[number]
            if row >= height:
                height = row + 1
            if column >= width:
                width = column + 1
        elif kind == _MERGED:
            budget.take(cells=MERGE_CELLS * (size // 8))
        elif kind == _DIMENSIONS:
            # The library sets memory aside for the area that a sheet claims.
            top, bottom, _, right = unpack_from("<4H" if size == 10 else "<IIHH", stream, at)
            if bottom and right and not 0 <= (bottom - top) * right <= _WHOLE_SHEET:
                raise ValueError("dimensions")
    budget.take(cells=max(height * width, count), text=text, unpacked=max(at - start, 0))
