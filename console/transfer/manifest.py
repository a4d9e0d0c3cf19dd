"""Recognises one of the console's own exports, and gives its files their exact paths back."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import dirname

from console.api.paths import ancestors
from console.plans.draft import Invalid
from console.transfer.entries import MAX_BYTES, MAX_FILES, TOO_MUCH, Entry, unreadable
from console.transfer.export_format import FOLDER, FORMAT, HISTORY, KIND, MANIFEST

# Room for the most files that an import takes. Parsing needs many times a manifest's size in memory.
_MAX_BYTES = 20 * 2**20
_MAX_VALUES = 40 * MAX_FILES
_TOO_LARGE = f"This export's {MANIFEST} is larger than any that the console writes. Use the original export."
_DAMAGED = f"This export's {MANIFEST} is damaged, so its exact paths are unknown. Use the original export."


@dataclass(frozen=True)
class Manifest:
    # What comes before `memories/` in the entries' names.
    root: str
    # By file name.
    paths: dict[str, str]
    hashes: dict[str, str]

    def path_of(self, file: str) -> str:
        """A file added by hand goes to the folder that its neighbours came from."""
        if file in self.paths:
            return self.paths[file]
        folder, _, name = file.rpartition("/")
        return f"{self._folders.get(folder, folder.removeprefix(FOLDER))}/{name}"

    @cached_property
    def _folders(self) -> dict[str, str]:
        pairs = ((dirname(file), path.rpartition("/")[0]) for file, path in self.paths.items())
        return {folder: real for folder, real in pairs if folder.count("/") == real.count("/")}


def find(entries: Sequence[Entry]) -> Manifest | None:
    """The topmost export. It may have been unpacked among other files, and a memory may hold one too."""
    names = {name for entry in entries for name in (f"/{entry.name}", *ancestors(f"/{entry.name}"))}
    named = [e for e in entries if e.name.rpartition("/")[2] == MANIFEST and not e.problem]
    if sum(entry.size for entry in named) > MAX_BYTES:
        raise Invalid(TOO_MUCH)
    for entry in sorted(named, key=lambda entry: entry.name.count("/")):
        root = entry.name.removesuffix(MANIFEST)
        has_files = f"/{root}{FOLDER}" in names
        if not (has_files or f"/{root}{HISTORY}" in names or len(entries) == 1):
            continue
        try:
            data = entry.read(_MAX_BYTES + 1)
        except OSError as error:
            raise Invalid(f"{MANIFEST} is needed for the exact paths. {unreadable(error)}") from None
        if KIND.encode() in data or (has_files and not data):
            return _parse(root, data)
    return None


def _parse(root: str, data: bytes) -> Manifest:
    if len(data) > _MAX_BYTES or sum(map(data.count, b",[{")) > _MAX_VALUES:
        raise Invalid(_TOO_LARGE)
    try:
        found = json.loads(data)
        if found["format"] > FORMAT:
            raise Invalid("This export was made by a newer release of the console. Upgrade to import it.")
        listed = {unicodedata.normalize("NFC", memory["file"]): memory for memory in found["memories"]}
        return Manifest(
            root,
            {file: unicodedata.normalize("NFC", memory["path"]) for file, memory in listed.items()},
            {file: memory["content_sha256"] for file, memory in listed.items()},
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Invalid(_DAMAGED) from None
