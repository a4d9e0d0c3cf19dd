"""What a person handed over, as the paths that it would get. Texts are read one at a time, when needed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import IO

from console.api import limits
from console.mirror import texts
from console.plans.draft import Invalid, valid_path
from console.transfer import entries, manifest, reading
from console.transfer.entries import MAX_BYTES, MAX_FILES, Entry
from console.transfer.export_format import FOLDER, HISTORY, MANIFEST, is_clutter
from console.transfer.manifest import Manifest

# What note-taking apps and office programs leave in a folder. A memory may have such a path, so unlike the
# system's clutter, these are imported if an export lists them.
APP_CLUTTER = (".obsidian", ".trash", ".localized")
APP_CLUTTER_PREFIXES = ("~$", ".~lock.")


@dataclass(frozen=True)
class File:
    entry: Entry
    # The hash that its export's manifest gives, if any.
    exported_sha: str = ""
    sha: str = ""
    problem: str = ""

    @property
    def path(self) -> str:
        return self.entry.name[: limits.PATH_BYTES]

    def text(self) -> str:
        return reading.text_of(self.entry, exported_sha=self.exported_sha)


class Upload:
    """Collects entries, within the limits."""

    def __init__(self, *, into: str = "", keep_top_folder: bool = False) -> None:
        into = into.strip().strip("/")
        self._into = valid_path(into) if into else ""
        self._keep_top_folder = keep_top_folder
        self._files: list[File] = []
        self._bytes = 0
        # The names of the clutter. A folder stands for all that is in it.
        self.skipped: set[str] = set()
        # The files of an export that were `added` or `removed` by hand.
        self.by_hand = Counter[str]()
        self.has_history = False

    def add_file(self, name: str, file: IO[bytes]) -> None:
        """A ZIP is unpacked, and anything else is one memory."""
        if name.lower().endswith(".zip"):
            # A second download is called "notes (1).zip", and a second Compress "notes 2.zip".
            stem = unicodedata.normalize("NFC", name[: -len(".zip")])
            self._add_tree(entries.of_zip(file), wrappers={stem, re.sub(r" \(?\d+\)?$", "", stem)})
            return
        for entry in self._listed([entries.of_file(name, file)]):
            if not self._skip(entry.name):
                self._take(entry, f"/{entry.name}")

    def add_folder(self, found: Iterable[Entry]) -> None:
        """The entries' names begin with the folder's own."""
        self._add_tree(found, wrappers=None)

    def files(self) -> list[File]:
        """By path, each with its hash or its problem."""
        if not self._files:
            raise Invalid("There is no file to import in what was chosen.")
        return sorted(map(_hashed, self._files), key=lambda file: file.path)

    def _add_tree(self, found: Iterable[Entry], *, wrappers: set[str] | None) -> None:
        listed = self._listed(found)
        if export := manifest.find(listed):
            self._add_export(listed, export)
            return
        wanted = [entry for entry in listed if not self._skip(entry.name)]
        wrapper = "" if self._keep_top_folder else _wrapper(wanted, wrappers)
        for entry in wanted:
            self._take(entry, f"/{entry.name.removeprefix(wrapper)}")

    def _add_export(self, found: list[Entry], export: Manifest) -> None:
        files = {entry.name.removeprefix(export.root) for entry in found}
        self.by_hand["removed"] += len(export.paths.keys() - files)
        for entry in found:
            file = entry.name.removeprefix(export.root)
            if entry.name == export.root + HISTORY:
                self.has_history = True
            elif entry.name == export.root + MANIFEST or (
                file not in export.paths and self._skip(entry.name)
            ):
                continue
            elif entry.name.startswith(f"{export.root}{FOLDER}/"):
                self.by_hand["added"] += file not in export.paths
                self._take(entry, export.path_of(file), export.hashes.get(file, ""))
            else:
                self._take(replace(entry, problem=f"It is outside the export's {FOLDER} folder."), f"/{file}")

    def _listed(self, found: Iterable[Entry]) -> list[Entry]:
        """Without the system's clutter."""
        listed = []
        for entry in found:
            if is_clutter(entry.name):
                self._skip(entry.name)
                continue
            listed.append(replace(entry, name=unicodedata.normalize("NFC", entry.name)))
            if len(listed) > MAX_FILES:
                raise Invalid(entries.TOO_MANY)
        return listed

    def _skip(self, name: str) -> bool:
        """Notes the name if it is clutter, or in a folder that is."""
        parts = name.split("/")
        for depth, part in enumerate(parts, 1):
            if is_clutter(part) or part.lower() in APP_CLUTTER or part.startswith(APP_CLUTTER_PREFIXES):
                self.skipped.add("/".join(parts[:depth])[: limits.PATH_BYTES])
                return True
        return False

    def _take(self, entry: Entry, path: str, exported_sha: str = "") -> None:
        self._files.append(File(replace(entry, name=self._into + path), exported_sha))
        self._bytes += entry.size
        if len(self._files) > MAX_FILES:
            raise Invalid(entries.TOO_MANY)
        if self._bytes > MAX_BYTES:
            raise Invalid(entries.TOO_MUCH)


def _wrapper(found: list[Entry], names: set[str] | None) -> str:
    """The leading folders that only wrap the files: one of these names (None: any), then `memories`."""
    if not found:
        return ""
    top = found[0].name.partition("/")[0]
    wraps = (names is None or top in names) and top not in (FOLDER, "..")
    outer = f"{top}/" if wraps else ""
    for prefix in (f"{outer}{FOLDER}/", outer):
        if all(entry.name.startswith(prefix) for entry in found):
            return prefix
    return ""


def _hashed(file: File) -> File:
    try:
        return replace(file, sha=texts.sha256(file.text()))
    except reading.Unusable as why:
        return replace(file, problem=str(why))
