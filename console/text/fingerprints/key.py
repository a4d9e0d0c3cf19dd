"""The watch key, and the two things that are done with it."""

import hashlib
import hmac

_TAG_BYTES = 16
_BLOCK = 64


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class Key:
    def __init__(self, secret: str) -> None:
        self._secret = _bytes(secret)
        self.id = self._derive("id").hex()[:32]
        self._hasher = hashlib.blake2s(key=self._derive("digest"), digest_size=_TAG_BYTES)

    def digest(self, text: str) -> bytes:
        hasher = self._hasher.copy()
        hasher.update(_bytes(text))
        return hasher.digest()

    def seal(self, text: str, password: str = "") -> bytes:
        """Makes text unreadable without both this key and the password. Trailing spaces are not kept.

        The tag is a keyed hash of the text and picks the key stream, so no stream serves two texts.
        """
        plain = _bytes(text)
        plain += b" " * (-len(plain) % _BLOCK)
        tag = self._tag(plain, password)
        return tag + self._mask(plain, tag, password)

    def unseal(self, sealed: bytes, password: str = "") -> str | None:
        """None if the key or the password is another, or the bytes have changed."""
        tag = sealed[:_TAG_BYTES]
        plain = self._mask(sealed[_TAG_BYTES:], tag, password)
        if not hmac.compare_digest(tag, self._tag(plain, password)):
            return None
        return plain.decode("utf-8", "surrogatepass").rstrip(" ")

    def _derive(self, purpose: str) -> bytes:
        return hmac.digest(self._secret, _bytes(purpose), "sha256")

    def _tag(self, plain: bytes, password: str) -> bytes:
        return hmac.digest(self._derive(f"tag:{password}"), plain, "sha256")[:_TAG_BYTES]

    def _mask(self, data: bytes, tag: bytes, password: str) -> bytes:
        stream = hashlib.shake_256(self._derive(f"stream:{password}") + tag).digest(len(data))
        return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
