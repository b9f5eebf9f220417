"""The portable backup: a sealed file that carries a site, with its faces and their key, to another computer."""

from functools import partial
from pathlib import Path

from storage.crypto import sealed

_FAMILY = b"Rollbook backup "
_HEADER = _FAMILY + b"1\n"

write = partial(sealed.write, _HEADER)
read = partial(sealed.read, _HEADER)


def is_portable(path: Path) -> bool:
    """Whether the file is a portable backup, of any version."""
    with path.open("rb") as file:
        return file.read(len(_FAMILY)) == _FAMILY
