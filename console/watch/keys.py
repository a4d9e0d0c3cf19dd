"""Finds the watch key, which is kept apart from the data."""

from contextlib import suppress
from functools import lru_cache

from django.conf import settings

from console.db import key_files
from console.text.fingerprints import Key

_key_for = lru_cache(maxsize=1)(Key)


def current() -> Key | None:
    """The file is read each time, so that its loss is noticed before the next restart."""
    secret = settings.CONSOLE_WATCH_KEY
    if not secret:
        with suppress(OSError, UnicodeError):
            secret = settings.WATCH_KEY_PATH.read_text(encoding="utf-8-sig").strip()
    return _key_for(secret) if secret else None


def current_or_new() -> Key | None:
    """None if there is no key and none can be saved."""
    if current() is None:
        with suppress(OSError):
            settings.WATCH_KEY_PATH.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            key_files.generate(settings.WATCH_KEY_PATH)
    return current()
