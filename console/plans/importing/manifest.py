"""Recognises one of the console's own exports, and gives its files their exact paths back."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import dirname

from console.plans.draft import Invalid
from console.plans.importing.entries import Entry, unreadable
from console.reports.export_format import FOLDER, FORMAT, KIND, MANIFEST

_MAX_BYTES = 64 * 2**20
# An export may have been unpacked into a folder, and that folder zipped again.
_DEEPEST = 2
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
    """Only the topmost manifest counts, as a memory may hold one too."""
    named = [e for e in entries if e.name.rpartition("/")[2] == MANIFEST and not e.problem]
    entry = min(named, key=lambda entry: entry.name.count("/"), default=None)
    if entry is None or entry.name.count("/") > _DEEPEST:
        return None
    root = entry.name.removesuffix(MANIFEST)
    if not all(other.name.startswith(root) for other in entries):
        return None
    try:
        data = entry.read(_MAX_BYTES)
    except OSError as error:
        raise Invalid(f"{MANIFEST} is needed for the exact paths. {unreadable(error)}") from None
    emptied = not data and any(other.name.startswith(f"{root}{FOLDER}/") for other in entries)
    return _parse(root, data) if emptied or KIND.encode() in data else None


def _parse(root: str, data: bytes) -> Manifest:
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
