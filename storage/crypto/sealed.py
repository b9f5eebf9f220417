"""The format of a file that is encrypted with a passphrase: a portable backup or an invitation.

After the header and a salt come blocks sealed with AES-256-GCM under an Argon2id key, each numbered by its nonce.
The first is JSON: the key to the faces, and the size of each part. The parts follow. Nothing is compressed
and no name in the file is used as a path, so it can make nothing larger than itself or anywhere else.
"""

import io
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import BinaryIO

from argon2.low_level import Type, hash_secret_raw
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from resources.language import tr
from storage.errors import StorageError

MOST_BYTES = 20_000_000_000
_SALT, _CONTENTS, _BLOCK, _TAG = 16, 4096, 1 << 20, 16


def require_room(size: int, folder: Path) -> None:
    if size > MOST_BYTES:
        raise StorageError(tr("A backup can hold at most {size} GB.").format(size=MOST_BYTES // 10**9))
    if size > shutil.disk_usage(folder).free:
        cause = tr("The disk that holds {folder} is too full: this needs {size} MB free.")
        raise StorageError(cause.format(folder=folder, size=size // 10**6 + 1))


class _Blocks:
    def __init__(self, file: BinaryIO, passphrase: str, salt: bytes, header: bytes) -> None:
        # RFC 9106's second recommended setting. It is fixed by the header, so a file cannot ask for more.
        key = hash_secret_raw(passphrase.encode(errors="surrogatepass"), salt, 3, 65_536, 4, 32, Type.ID)
        self._file, self._cipher, self._header = file, AESGCM(key), header
        self._nonces = (number.to_bytes(12) for number in count())

    def write(self, block: bytes) -> None:
        self._file.write(self._cipher.encrypt(next(self._nonces), block, self._header))

    def read(self, size: int) -> bytes:
        return self._cipher.decrypt(next(self._nonces), self._file.read(size + _TAG), self._header)


def _block_sizes(size: int) -> Iterator[int]:
    return (min(_BLOCK, size - start) for start in range(0, size, _BLOCK))


def write(
    header: bytes,
    path: Path,
    passphrase: str,
    key: bytes | None,
    parts: Mapping[str, Path | bytes],
    progress: Callable[[int, int], None],
) -> None:
    """Writes the key to the faces and the named parts. ``header`` says what kind of file it is."""
    sizes = {
        name: len(part) if isinstance(part, bytes) else part.stat().st_size for name, part in parts.items()
    }
    total, salt = sum(sizes.values()), os.urandom(_SALT)
    require_room(total, path.parent)
    with path.open("wb") as file:
        file.write(header + salt)
        blocks = _Blocks(file, passphrase, salt, header)
        blocks.write(json.dumps({"key": key.hex() if key else "", "sizes": sizes}).encode().ljust(_CONTENTS))
        for name, part in parts.items():
            with io.BytesIO(part) if isinstance(part, bytes) else part.open("rb") as source:
                for size in _block_sizes(sizes[name]):
                    blocks.write(source.read(size))
                    progress(min(file.tell(), total), total)


def read(
    header: bytes,
    path: Path,
    passphrase: str,
    parts: Mapping[str, Path],
    progress: Callable[[int, int], None],
) -> bytes | None:
    """Writes each part that the file has to the place given for it, and returns the key to the faces."""
    cause = tr("{path} is damaged or incomplete. Nothing was changed.")
    damaged = StorageError(cause.format(path=path), tr("Try another copy of it."))
    total = path.stat().st_size
    with path.open("rb") as file:
        if file.read(len(header)) != header:
            cause = tr("{path} was made by a newer version of Rollbook.")
            raise StorageError(cause.format(path=path), tr("Install that to restore it."))
        if total < len(header) + _SALT + _CONTENTS + _TAG:
            raise damaged
        blocks = _Blocks(file, passphrase, file.read(_SALT), header)
        try:
            contents = blocks.read(_CONTENTS)
        except InvalidTag:
            cause = tr("The passphrase is wrong, or {path} is damaged. Nothing was changed.")
            raise StorageError(cause.format(path=path)) from None
        try:
            key, sizes = _parse(contents, parts, total)
            for name, whole in sizes.items():
                with parts[name].open("wb") as part:
                    for size in _block_sizes(whole):
                        part.write(blocks.read(size))
                        progress(file.tell(), total)
        except (InvalidTag, ValueError):
            raise damaged from None
        if file.read(1):
            raise damaged
    return key or None


def _parse(contents: bytes, parts: Mapping[str, Path], total: int) -> tuple[bytes, dict[str, int]]:
    match json.loads(contents):
        case {"key": str(key), "sizes": dict(sizes)} if len(key) in (0, 64) and all(
            name in parts and isinstance(size, int) and 0 <= size <= total for name, size in sizes.items()
        ):
            return bytes.fromhex(key), sizes
    raise ValueError
