"""The watch key, and the two things that are done with it."""

import hashlib
import hmac

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

_DIGEST_BYTES = 16
_BLOCK = 64


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class Key:
    def __init__(self, secret: str) -> None:
        self._secret = _bytes(secret)
        self.id = self._derive("id").hex()[:32]
        self._hasher = hashlib.blake2s(key=self._derive("digest"), digest_size=_DIGEST_BYTES)

    def digest(self, text: str) -> bytes:
        hasher = self._hasher.copy()
        hasher.update(_bytes(text))
        return hasher.digest()

    def seal(self, text: str, password: str = "") -> bytes:
        """Makes text unreadable without both this key and the password. Trailing spaces are not kept."""
        plain = _bytes(text)
        blocks = len(plain) // _BLOCK + 1
        return self._cipher(password).encrypt(plain.ljust(blocks * _BLOCK), None)

    def unseal(self, sealed: bytes, password: str = "") -> str | None:
        """None if the key or the password is another, or the bytes have changed."""
        try:
            plain = self._cipher(password).decrypt(sealed, None)
        except InvalidTag:
            return None
        return plain.decode("utf-8", "surrogatepass").rstrip(" ")

    def _cipher(self, password: str) -> AESSIV:
        return AESSIV(self._derive(f"seal:{password}"))

    def _derive(self, purpose: str) -> bytes:
        return hmac.digest(self._secret, _bytes(purpose), "sha256")
