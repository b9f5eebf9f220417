"""Reads a ZIP within limits, one file at a time and only into memory."""

import io
import struct
import zipfile
import zlib
from pathlib import Path

from attendance.errors import AttendanceError
from recognition.sources.photos import MAX_BYTES
from resources.language import tr

MOST_ENTRIES = 50_000
MOST_BYTES = 5_000_000_000
# Room for MOST_ENTRIES with long names. zipfile parses the whole index before its entries can be counted.
_LARGEST_INDEX = 16_000_000
# zipfile puts no bound on what the other methods unpack in one step.
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
_ENCRYPTED, _UTF8, _UNICODE_PATH = 0x1, 0x800, 0x7075
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    NotImplementedError,
    OverflowError,
    ValueError,
)
_UNPACK = tr("Unpack it, and choose the folder instead.")


class Archive:
    """An open ZIP that is within the limits. Any thread may read from it."""

    def __init__(self, path: Path) -> None:
        self._path, self._file = path, _LimitedReader(io.FileIO(path))
        try:
            self._zip = self._open()
            self._check(self._zip.infolist())
        except BaseException:
            self.close()
            raise
        self._file.largest_read = MOST_BYTES

    def files(self) -> list[tuple[bytes, zipfile.ZipInfo]]:
        """Lists the files with their names as bytes, which are UTF-8 unless an old code page was used."""
        return [(_name(entry), entry) for entry in self._zip.infolist() if not entry.filename.endswith("/")]

    def read(self, entry: zipfile.ZipInfo, name: str) -> bytes:
        """Unpacks one file. Reading stops at its stated size, so one that is really larger fails its checksum."""
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size + 1)
        except (*_DAMAGE, OSError):
            cause = tr("{path} cannot be read: that part of the ZIP is damaged.")
            raise AttendanceError(cause.format(path=name)) from None

    def close(self) -> None:
        self._file.close()

    def _open(self) -> zipfile.ZipFile:
        try:
            return zipfile.ZipFile(self._file)
        except _ReadTooLarge:
            raise self._too_many() from None
        except _DAMAGE:
            raise self._damaged() from None

    def _check(self, entries: list[zipfile.ZipInfo]) -> None:
        if len(entries) > MOST_ENTRIES:
            raise self._too_many()
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise self._refusal(tr("{path} is protected by a password."))
        if any(entry.compress_type not in _METHODS for entry in entries):
            raise self._refusal(tr("{path} is compressed in a way that Rollbook does not read."))
        if any(entry.file_size > MAX_BYTES for entry in entries):
            cause = tr("{path} holds a file that is larger than the limit of {most} MB.")
            raise self._refusal(cause, MAX_BYTES // 10**6)
        if sum(entry.file_size for entry in entries) > MOST_BYTES:
            raise self._refusal(
                tr("{path} unpacks to more than the limit of {most} GB."), MOST_BYTES // 10**9
            )
        # Entries that share their bytes would make a small file slow to read.
        if sum(entry.compress_size for entry in entries) > self._path.stat().st_size:
            raise self._damaged()

    def _refusal(self, cause: str, most: int = 0) -> AttendanceError:
        return AttendanceError(cause.format(path=self._path, most=most), _UNPACK)

    def _too_many(self) -> AttendanceError:
        return self._refusal(tr("{path} holds more than the limit of {most:,} files."), MOST_ENTRIES)

    def _damaged(self) -> AttendanceError:
        cause = tr("{path} cannot be read: it is damaged, or not a ZIP.").format(path=self._path)
        return AttendanceError(cause, tr("Get a new copy, or choose a folder of photos."))


class _ReadTooLarge(Exception):
    pass


class _LimitedReader(io.BufferedReader):
    """A file that refuses to read more than ``largest_read`` bytes at once."""

    largest_read = _LARGEST_INDEX

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > self.largest_read:
            raise _ReadTooLarge
        return super().read(size)


def _name(entry: zipfile.ZipInfo) -> bytes:
    """Returns the name as it is stored, or the UTF-8 copy that some programs add in an extra field."""
    stored, extra = entry.orig_filename.encode("utf-8" if entry.flag_bits & _UTF8 else "cp437"), entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        # The checksum shows that the file has not been renamed since the copy was made.
        if kind == _UNICODE_PATH and field[5:] and field[:5] == struct.pack("<BL", 1, zlib.crc32(stored)):
            return field[5:]
    return stored
