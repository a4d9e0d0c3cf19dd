"""Lists what a ZIP or a folder holds. Nothing is read until the list has passed the limits."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from console.plans.draft import Invalid
from console.transfer.export_format import is_clutter

MAX_FILES = 20_000
MAX_BYTES = 256_000_000
TOO_MANY = f"An import takes at most {MAX_FILES:,} files. Split it into parts."

# Room for the folders, and for the second entry that macOS adds for each file.
_MAX_ZIP_ENTRIES = 3 * MAX_FILES
_ENTRY_SIGNATURE = b"PK\x01\x02"
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    ValueError,
    NotImplementedError,
    OSError,
    OverflowError,
)
TOO_MUCH = f"An import takes at most {MAX_BYTES // 10**6} MB once unpacked. Split it into parts."
_DAMAGED = "This is not a ZIP, or it is damaged or cut short. Make or download it again."
_LINK = "It is a link, and links are never followed."


@dataclass(frozen=True)
class Entry:
    name: str
    size: int = 0
    # Gives at most this many bytes, whatever size was claimed.
    read: Callable[[int], bytes] = lambda _: b""
    problem: str = ""


def of_file(name: str, file: IO[bytes]) -> Entry:
    def read(limit: int) -> bytes:
        file.seek(0)
        return file.read(limit)

    return Entry(name, file.seek(0, io.SEEK_END), read)


def of_zip(file: IO[bytes]) -> list[Entry]:
    # Opening a ZIP parses its whole directory, which takes long if that has a million entries.
    file.seek(0)
    chunks = iter(partial(file.read, 2**20), b"")
    if sum(chunk.count(_ENTRY_SIGNATURE) for chunk in chunks) > _MAX_ZIP_ENTRIES:
        raise Invalid(TOO_MANY)
    length = file.tell()
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_ERRORS:
        raise Invalid(_DAMAGED) from None
    members = archive.infolist()
    # Entries that overlap let a small file be unpacked many times over.
    if sum(member.compress_size for member in members) > length:
        raise Invalid(_DAMAGED)
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise Invalid("This ZIP is encrypted. Unpack it with its password, then import the folder.")
    # The library cannot bound how much the other methods unpack.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise Invalid("This ZIP uses a compression other than Deflate. Unpack it, then import the folder.")
    found = [_zip_entry(archive, member) for member in members]
    return [entry for entry in found if entry.name and not entry.name.endswith("/")]


def _zip_entry(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Entry:
    problem = _kind_problem(member.external_attr >> 16)
    return Entry(_member_name(member), member.file_size, partial(_unpack, archive, member), problem)


def _member_name(member: zipfile.ZipInfo) -> str:
    """Bytes that are not UTF-8 come back as surrogates, for which the file is refused."""
    name = member.orig_filename
    # macOS and Linux write UTF-8 names without the flag that says so.
    if not member.flag_bits & _UTF8_NAME:
        name = name.encode("cp437").decode(errors="surrogateescape")
    # In a local code page, a backslash can be half of a character.
    if is_utf8(name):
        name = name.replace("\\", "/")
    return name.removeprefix("./").removeprefix("/")


def is_utf8(name: str) -> bool:
    return not re.search("[\udc80-\udcff]", name)


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(limit)
    except _ZIP_ERRORS:
        raise Invalid(_DAMAGED) from None


def _kind_problem(mode: int) -> str:
    if stat.S_ISLNK(mode):
        return _LINK
    if stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        return "It is not an ordinary file."
    return ""


def of_folder(folder: Path, name: str) -> Iterator[Entry]:
    """Names begin with `name`, as they do when a browser sends a folder."""
    waiting = [(folder, name)]
    while waiting:
        folder, name = waiting.pop()
        try:
            with os.scandir(folder) as children:
                for child in children:
                    # As UTF-8 whatever the locale, which under cron can be ASCII.
                    inner = f"{name}/{os.fsencode(child.name).decode(errors='surrogateescape')}"
                    found = child.stat(follow_symlinks=False)
                    if stat.S_ISDIR(found.st_mode) and not is_clutter(child.name):
                        waiting.append((Path(child), inner))
                    else:
                        yield Entry(
                            inner, found.st_size, partial(_read, Path(child)), _kind_problem(found.st_mode)
                        )
        except OSError as error:
            yield Entry(name, problem=unreadable(error))


def _read(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        return file.read(limit)


def unreadable(error: OSError) -> str:
    return f"It could not be read: {error.strerror}."
