"""What export and import agree on. Every later release must open format 1: see docs/formats.md."""

import re
import unicodedata
from itertools import count
from posixpath import splitext

KIND = "memory-console-export"
FORMAT = 1
MANIFEST = "manifest.json"
HISTORY = "versions.jsonl"
FOLDER = "memories"

# What operating systems and Git leave in people's folders.
CLUTTER = ("__macosx", ".ds_store", ".git", "thumbs.db", "desktop.ini")

# Leaves 100 of Windows' 260 characters for the folder that it is unpacked in.
_NAME_BYTES = 150
_UNSAFE = re.compile(r'[<>:"\\|?*]|^ |[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)|git~1$", re.IGNORECASE)


def is_clutter(name: str) -> bool:
    return any(part.lower() in CLUTTER or part.startswith("._") for part in name.split("/"))


class FileNames:
    """Gives each path a file name that unpacks, apart from all others, on Windows, macOS and Linux."""

    def __init__(self) -> None:
        self._folders = {"": FOLDER}
        self._taken: set[str] = set()
        self._next_number: dict[str, int] = {}

    def add(self, path: str, memory_id: str) -> str:
        folder, _, name = path.rpartition("/")
        file = self._claim(self._folder(folder), name)
        if len(file.encode()) > _NAME_BYTES:
            return self._claim(self._folder("/long-paths"), memory_id + splitext(name)[1][:8])
        return file

    def _folder(self, path: str) -> str:
        if path not in self._folders:
            parent, _, name = path.rpartition("/")
            self._folders[path] = self._claim(self._folder(parent), name)
        return self._folders[path]

    def _claim(self, folder: str, name: str) -> str:
        name = _UNSAFE.sub("_", name)
        if _DEVICE.match(name) or is_clutter(name):
            name = f"_{name}"
        stem, extension = splitext(name)
        wanted = _folded(f"{folder}/{name}")
        for number in count(self._next_number.get(wanted, 1)):
            file = f"{folder}/{name}" if number == 1 else f"{folder}/{stem} ({number}){extension}"
            if _folded(file) not in self._taken:
                break
        self._next_number[wanted] = number + 1
        self._taken.add(_folded(file))
        return file


def _folded(name: str) -> str:
    """Windows compares names in upper case, and macOS case-folded and decomposed."""
    return unicodedata.normalize("NFD", name).upper().casefold()
