"""What a person handed over, as the paths and texts that it would become."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO

from console.api import limits, paths
from console.plans.draft import Invalid, valid_path
from console.transfer import entries, manifest
from console.transfer.entries import MAX_BYTES, MAX_FILES, Entry
from console.transfer.export_format import FOLDER, HISTORY, MANIFEST, is_clutter
from console.transfer.manifest import Manifest

_TOO_LARGE = f"It is larger than the {limits.CONTENT_BYTES:,} bytes that a memory holds."
_NOT_UTF8 = "It is not UTF-8 text. Save it as UTF-8 and import it again."


@dataclass(frozen=True)
class File:
    path: str
    content: str = ""
    sha: str = ""
    problem: str = ""


class Upload:
    """Collects entries, within the limits. `files` then reads them."""

    def __init__(self, *, into: str = "", keep_top_folder: bool = False) -> None:
        into = into.strip().strip("/")
        self._into = valid_path(into) if into else ""
        self._keep_top_folder = keep_top_folder
        # Each with the hash that its export's manifest gives, if any.
        self._entries: list[tuple[Entry, str]] = []
        self._bytes = 0
        # `skipped` clutter, and the files of an export that were `edited`, `added` or `removed` by hand.
        self.counts = Counter[str]()

    def add_file(self, name: str, file: IO[bytes]) -> None:
        """A ZIP is unpacked, and anything else is one memory."""
        if name.lower().endswith(".zip"):
            # A second download is called "notes (1).zip", and a second Compress "notes 2.zip".
            stem = unicodedata.normalize("NFC", name[: -len(".zip")])
            self._add_tree(entries.of_zip(file), wrappers={stem, re.sub(r" \(?\d+\)?$", "", stem)})
        else:
            for entry in self._wanted([entries.of_file(name, file)]):
                self._take(entry, f"/{entry.name}")

    def add_folder(self, found: Iterable[Entry]) -> None:
        """The entries' names begin with the folder's own."""
        self._add_tree(found, wrappers=None)

    def files(self) -> list[File]:
        if not self._entries:
            raise Invalid("There is no file to import in what was chosen.")
        found = [_read(entry) for entry, _ in self._entries]
        listed = ((file.sha, sha) for file, (_, sha) in zip(found, self._entries, strict=True))
        self.counts["edited"] = sum(bool(now and then and now != then) for now, then in listed)
        return sorted(found, key=lambda file: file.path)

    def _add_tree(self, found: Iterable[Entry], *, wrappers: set[str] | None) -> None:
        wanted = list(self._wanted(found))
        if export := manifest.find(wanted):
            return self._add_export(wanted, export)
        wrapper = "" if self._keep_top_folder else _wrapper(wanted, wrappers)
        for entry in wanted:
            self._take(entry, f"/{entry.name.removeprefix(wrapper)}")
        return None

    def _add_export(self, found: list[Entry], export: Manifest) -> None:
        files = {entry.name.removeprefix(export.root) for entry in found}
        self.counts["removed"] += len(export.paths.keys() - files)
        for entry in found:
            file = entry.name.removeprefix(export.root)
            if entry.name.startswith(f"{export.root}{FOLDER}/"):
                self.counts["added"] += file not in export.paths
                self._take(entry, export.path_of(file), export.hashes.get(file, ""))
            elif entry.name not in (export.root + MANIFEST, export.root + HISTORY):
                self._take(replace(entry, problem=f"It is outside the export's {FOLDER} folder."), f"/{file}")

    def _wanted(self, found: Iterable[Entry]) -> Iterator[Entry]:
        count = 0
        for entry in found:
            if is_clutter(entry.name):
                self.counts["skipped"] += 1
                continue
            if (count := count + 1) > MAX_FILES:
                raise Invalid(entries.TOO_MANY)
            yield replace(entry, name=unicodedata.normalize("NFC", entry.name))

    def _take(self, entry: Entry, path: str, listed_sha: str = "") -> None:
        self._entries.append((replace(entry, name=self._into + path), listed_sha))
        self._bytes += entry.size
        if len(self._entries) > MAX_FILES:
            raise Invalid(entries.TOO_MANY)
        if self._bytes > MAX_BYTES:
            raise Invalid(
                f"An import takes at most {MAX_BYTES // 10**6} MB once unpacked. Split it into parts."
            )


def _wrapper(found: list[Entry], names: set[str] | None) -> str:
    """The leading folders that only wrap the files: one of these names (None: any), then `memories`."""

    def shared(prefix: str) -> bool:
        return all(entry.name.startswith(prefix) for entry in found)

    top = found[0].name.partition("/")[0] if found else ""
    prefix = f"{top}/" if (names is None or top in names) and top not in (FOLDER, "..") else ""
    return next(filter(shared, (f"{prefix}{FOLDER}/", prefix)), "")


def _read(entry: Entry) -> File:
    if problem := entry.problem or _path_problem(entry.name):
        return File(entry.name[: limits.PATH_BYTES], problem=problem)
    try:
        data = entry.read(limits.CONTENT_BYTES + 1)
        if len(data) > limits.CONTENT_BYTES:
            return File(entry.name, problem=_TOO_LARGE)
        return File(entry.name, data.decode(), hashlib.sha256(data).hexdigest())
    except UnicodeDecodeError:
        return File(entry.name, problem=_NOT_UTF8)
    except OSError as error:
        return File(entry.name, problem=entries.unreadable(error))


def _path_problem(path: str) -> str | None:
    if re.search("[\udc80-\udcff]", path):
        return "Its name is not UTF-8. Rename it and import it again."
    return paths.problem(path)
