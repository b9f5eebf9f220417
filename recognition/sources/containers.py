"""Checks a video file's outer structure for damage, which OpenCV does not report.

A damaged stretch and a pause of a motion-triggered recorder leave the same gap in the frames' times, and a file
that is cut short ends as early as one whose sound outlasts its picture. Only the structure tells them apart.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

Kind = Literal["mp4", "mkv", "avi", "ts", "mpg", "flv"]
Fault = Literal["hole", "early end"]

_TS_PACKET = 188
_MKV_SEGMENT, _MKV_CLUSTER = b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
# The parts that a cut can fall in: those two, the index, and both kinds of block.
_MKV_LONG = _MKV_SEGMENT, _MKV_CLUSTER, b"\x1c\x53\xbb\x6b", b"\xa0", b"\xa3"
_HEADER_BYTES = 32
_BLANK_END = 4096


def kind_of(path: Path) -> Kind | None:
    """Returns the file's format, going by its first bytes, or None if it is not one of these."""
    with path.open("rb") as file:
        start = file.read(3 * _TS_PACKET)
    signs: dict[Kind, bool] = {
        "mp4": start[4:8] == b"ftyp",
        "mkv": start[:4] == b"\x1a\x45\xdf\xa3",
        "avi": start[8:12] == b"AVI ",
        "ts": start[::_TS_PACKET] == b"GGG",
        "flv": start[:3] == b"FLV",
        "mpg": start[:4] == b"\0\0\1\xba",
    }
    return next((kind for kind, found in signs.items() if found), None)


def first_fault(path: Path, kind: Kind) -> Fault | None:
    """Returns the first damage in the file, or None if its parts follow one another up to its last byte."""
    place, size = 0, path.stat().st_size
    with path.open("rb") as file:
        while place < size:
            file.seek(place)
            header = file.read(_HEADER_BYTES).ljust(_HEADER_BYTES, b"\xff")
            length = _LENGTHS[kind](header, size - place)
            if not 0 < length <= size - place:
                return "early end" if length or size - place < _HEADER_BYTES else "hole"
            place += length
            # An unfinished copy may have its full size, and an MP4 has no parts within its media to check.
            if header[4:8] == b"mdat" and length > _BLANK_END:
                file.seek(place - _BLANK_END)
                if not any(file.read(_BLANK_END)):
                    return "early end"
    return None


def _mp4(header: bytes, rest: int) -> int:
    length = int.from_bytes(header[:4])
    return int.from_bytes(header[8:16]) if length == 1 else length or rest


def _mkv(header: bytes, rest: int) -> int:
    # An ID and then a length, each as many bytes long as it has leading zero bits, plus one.
    named = 9 - header[0].bit_length()
    sized = 9 - header[named].bit_length()
    if named > 4 or sized > 8:
        return 0
    unknown = 2 ** (7 * sized) - 1
    length = int.from_bytes(header[named : named + sized]) & unknown
    if length > rest and length != unknown and not header.startswith(_MKV_LONG):
        return 0
    enters = header[:named] in (_MKV_SEGMENT, _MKV_CLUSTER) and (length == unknown or length < rest)
    return named + sized + (0 if enters else length)


def _avi(header: bytes, rest: int) -> int:
    length = int.from_bytes(header[4:8], "little")
    if not header[:2].isalnum():
        return 0
    return 12 if header[:4] in (b"RIFF", b"LIST") and length < rest else 8 + length + length % 2


def _ts(header: bytes, _: int) -> int:
    return _TS_PACKET if header[:1] == b"G" else 0


def _mpg(header: bytes, _: int) -> int:
    # A Video CD has 20 zero bytes after each packet of sound.
    padding = 20 if header.startswith(bytes(20)) else 0
    header = header[padding:]
    if header[:3] != b"\0\0\1":
        return 0
    if padding:
        return padding
    if header[3] == 0xBA:
        return 14 + header[13] % 8 if header[4] >> 6 else 12
    return 4 if header[3] == 0xB9 else 6 + int.from_bytes(header[4:6])


def _flv(header: bytes, _: int) -> int:
    if header[:3] == b"FLV":
        return 13
    return 15 + int.from_bytes(header[1:4]) if header[0] in (8, 9, 18) else 0


# From a part's first bytes, and how many the file has left: how far on the next part is, or 0 if this is not one.
_LENGTHS: dict[Kind, Callable[[bytes, int], int]] = {
    "mp4": _mp4,
    "mkv": _mkv,
    "avi": _avi,
    "ts": _ts,
    "mpg": _mpg,
    "flv": _flv,
}
