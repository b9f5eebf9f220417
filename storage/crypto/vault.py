"""Encryption of crops, features and the fitted model."""

import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from resources.language import tr
from storage.errors import StorageError

_NONCE_BYTES = 12


class Vault:
    """Encrypts with AES-256-GCM. ``belongs_to`` is authenticated, so a face moved to another's row will not open."""

    def __init__(self, key: bytes) -> None:
        self._cipher = AESGCM(key)

    def seal(self, plain: bytes, belongs_to: str) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, plain, belongs_to.encode())

    def open(self, sealed: bytes, belongs_to: str) -> bytes:
        try:
            return self._cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], belongs_to.encode())
        except (InvalidTag, ValueError):
            raise StorageError(tr("Stored face data is damaged, or belongs to another key.")) from None
