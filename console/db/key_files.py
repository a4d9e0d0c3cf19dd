"""Files that hold a generated key."""

import secrets
from contextlib import suppress
from pathlib import Path


def generate(file: Path) -> None:
    """Writes a random key that only this user can read, unless the file exists."""
    # Linking a finished file means that two processes starting together agree on one key.
    draft = file.with_suffix(f".{secrets.token_hex(4)}")
    try:
        draft.touch(0o600)
        draft.write_text(secrets.token_urlsafe(50))
        with suppress(FileExistsError):
            file.hardlink_to(draft)
    finally:
        draft.unlink(missing_ok=True)
