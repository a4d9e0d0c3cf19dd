"""Reading settings from the environment and `.env`, with errors that name the setting, never its value."""

import os
import secrets
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from console.db import key_files
from console.environment import dotenv

_ON = {"1", "true", "yes", "on"}
_OFF = {"", "0", "false", "no", "off"}
# `doctor` turns this off, so that loading the settings leaves no trace.
may_create = True


class Environment:
    def __init__(self, *sources: Mapping[str, str]) -> None:
        """The first source that has NAME or NAME_FILE decides."""
        self._sources = sources
        self.given = {name for source in sources for name in source}
        self.known: set[str] = set()

    def text(self, name: str, default: str = "") -> str:
        in_file = f"{name}_FILE"
        self.known |= {name, in_file}
        source = next((found for found in self._sources if name in found or found.get(in_file)), {})
        value = source.get(name, "").strip()
        if source.get(in_file):
            if value:
                raise ImproperlyConfigured(f"Set {name} or {in_file}, not both.")
            value = dotenv.read_text(_path(source[in_file].strip(), in_file), in_file).strip()
            if not value:
                raise ImproperlyConfigured(f"{in_file} names an empty file.")
        return value or default

    def count(self, name: str, default: int) -> int:
        value = self.text(name, str(default))
        if not value.isdecimal() or len(value) > 9 or not int(value):
            raise ImproperlyConfigured(f"{name} must be a whole number from 1 to 999999999.")
        return int(value)

    def switch(self, name: str) -> bool:
        value = self.text(name).lower()
        if value not in _ON | _OFF:
            raise ImproperlyConfigured(f"{name} must be on or off.")
        return value in _ON

    def origin(self, name: str) -> str:
        """As a browser writes it in an Origin header."""
        value = self.text(name)
        if not value:
            return ""
        with suppress(ValueError):
            url = urlsplit(value)
            extras = url.path.strip("/") or url.query or url.fragment or url.username
            if "_" in (url.hostname or ""):
                raise ImproperlyConfigured(
                    f"{name} cannot have _ in its host name, as Django serves no such host."
                )
            if url.scheme in ("http", "https") and url.hostname and not extras and not {" ", "*"} & {*value}:
                return _origin(url.scheme, url.hostname, url.port)
        raise ImproperlyConfigured(f"{name} must be a URL with no path, such as https://memory.example.com.")

    def database(self, name: str) -> dict[str, Any]:
        url = self.text(name)
        if not url:
            return {}
        if url.startswith("sqlite:///"):
            return _sqlite_file(name, url)
        if not url.startswith(("postgres://", "postgresql://")):
            raise ImproperlyConfigured(f"{name} must start with postgres:// or sqlite:///.")
        require("psycopg", extra="postgres", by=name)
        with suppress(ValueError):
            database = dict(environ.Env.db_url_config(url))
            # After a / in the password, its rest is read as the database's name, which errors print.
            is_misread = "@" in database.get("NAME", "") and not database.get("USER")
            if database.get("NAME") and not is_misread:
                return database
        raise ImproperlyConfigured(
            f"{name} must look like postgres://user:password@host:5432/name, "
            "with any of / ? # @ in the password percent-encoded."
        )


def _path(written: str, name: str) -> Path:
    try:
        return Path(written).expanduser()
    except RuntimeError:
        raise ImproperlyConfigured(
            f"{name} starts with ~, but that home folder is unknown. Give the full path."
        ) from None


def _sqlite_file(name: str, url: str) -> dict[str, Any]:
    database = dict(environ.Env.db_url_config(url))
    # Each thread would have an empty database of its own.
    if database["NAME"] == ":memory:":
        raise ImproperlyConfigured(f"{name} must name a file, such as sqlite:////var/lib/console/db.sqlite3.")
    return database


def _origin(scheme: str, host: str, port: int | None) -> str:
    host = f"[{host}]" if ":" in host else host.encode("idna").decode()
    if port in (None, {"http": 80, "https": 443}[scheme]):
        return f"{scheme}://{host}"
    return f"{scheme}://{host}:{port}"


def require(*modules: str, extra: str, by: str) -> None:
    if not all(map(find_spec, modules)):
        raise ImproperlyConfigured(
            f"{by} needs the {extra} extra. Install it with: pip install 'memory-console[{extra}]' "
            f"(in a checkout: pip install '.[{extra}]')"
        )


def load() -> Environment:
    """Adds `.env` from the current folder. Variables that are already set win."""
    file = Path(".env")
    written = dotenv.parse(dotenv.read_text(file, ".env")) if file.is_file() else {}
    for name, value in written.items():
        # For libraries, which read such things as HTTPS_PROXY and PGSSLMODE themselves.
        if not name.startswith(("CONSOLE_", "DATABASE_URL", "ANTHROPIC_")):
            os.environ.setdefault(name, value)
    return Environment(os.environ, written)


def data_folder(env: Environment) -> Path:
    written = env.text("CONSOLE_DATA_DIR") or platformdirs.user_data_dir("memory-console")
    folder = _path(written, "CONSOLE_DATA_DIR").resolve()
    if not may_create:
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
    except OSError as error:
        raise ImproperlyConfigured(f"CONSOLE_DATA_DIR ({folder}) cannot be used: {error.strerror}.") from None
    return folder


def keep_private(database: str) -> None:
    """SQLite would let every user of the machine read it. Access that was given to a group stays."""
    if not may_create:
        return
    # Opening the database reports a folder that is missing or closed.
    with suppress(OSError):
        Path(database).touch(0o600, exist_ok=False)
    for ending in ("", "-wal", "-shm"):
        file = Path(database + ending)
        with suppress(OSError):
            file.chmod(file.stat().st_mode & 0o770)


def secret_key(folder: Path) -> str:
    file = folder / "secret-key"
    if not file.exists():
        if not may_create:
            return secrets.token_urlsafe(50)
        try:
            key_files.generate(file)
        except OSError as error:
            raise ImproperlyConfigured(f"{file} cannot be written: {error.strerror}.") from None
    return file.read_text()


def watch_key_path() -> Path:
    """On macOS and Windows, the console's own name would give the data folder itself."""
    return platformdirs.user_config_path("memory-console-keys") / "watch-key"
