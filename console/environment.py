"""Reading settings from the environment and `.env`, with errors that name the setting."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

_ON, _OFF = {"1", "true", "yes", "on"}, {"", "0", "false", "no", "off"}


class Environment:
    def __init__(self) -> None:
        self._values = environ.FileAwareMapping()

    def text(self, name: str, default: str = "") -> str:
        try:
            return str(self._values.get(name) or "").strip() or default
        except OSError as error:
            raise ImproperlyConfigured(f"{name}_FILE cannot be read: {error.strerror}.") from None

    def count(self, name: str, default: int) -> int:
        value = self.text(name, str(default))
        if not value.isdecimal() or not int(value):
            raise ImproperlyConfigured(f"{name} must be a whole number above 0.")
        return int(value)

    def switch(self, name: str) -> bool:
        value = self.text(name).lower()
        if value not in _ON | _OFF:
            raise ImproperlyConfigured(f"{name} must be on or off.")
        return value in _ON

    def database(self, name: str) -> dict[str, Any]:
        url = self.text(name)
        return dict(environ.Env.db_url_config(url)) if url else {}


def load() -> Environment:
    """Adds `.env` from the current folder. Variables that are already set win."""
    if (file := Path(".env")).is_file():
        environ.Env.read_env(file, encoding="utf-8-sig")
    return Environment()


def data_folder(env: Environment) -> Path:
    folder = Path(env.text("CONSOLE_DATA_DIR") or platformdirs.user_data_dir("memory-console"))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
    except OSError as error:
        raise ImproperlyConfigured(f"CONSOLE_DATA_DIR ({folder}) cannot be used: {error.strerror}.") from None
    return folder


def secret_key(folder: Path) -> str:
    file = folder / "secret-key"
    if not file.exists():
        # Linking a finished file means that two processes starting together agree on one key.
        draft = folder / f"secret-key.{os.getpid()}"
        draft.touch(0o600)
        draft.write_text(secrets.token_urlsafe(50))
        with suppress(FileExistsError):
            file.hardlink_to(draft)
        draft.unlink()
    return file.read_text()
