"""Where a text's links lead, what links to a memory, and what is wrong with a store's links."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.urls import reverse

from console.links import index
from console.models import Link, Memory, Note, Version
from console.text import links
from console.text.links import Target


class Place(NamedTuple):
    """A live memory, and for a list of broken links what it names."""

    path: str
    memory_id: str
    target: Target | None = None


class Unlisted(NamedTuple):
    index_file: Place | None
    memories: list[Place]


def urls_in(version: Version) -> dict[Target, str]:
    """For each of the version's links that leads to a live memory of its store, that memory's page."""
    path = version.path or ""
    targets = links.targets(version.content or "") if links.is_note(path) else []
    if not targets:
        return {}
    directory = index.directory(version.store_id)
    if any(target.wiki and not directory.resolve(path, target) for target in targets):
        # It may be a name in front matter that has not been read yet.
        index.refresh(version.store_id, most=index.READ_FOR_A_PAGE)
        directory = index.directory(version.store_id)
    # An index has thousands of links, and `reverse` is slow.
    before, _, after = reverse("memory", args=[version.store_id, "ID"]).rpartition("ID")
    found = {target: directory.resolve(path, target) for target in targets}
    return {target: f"{before}{memory_id}{after}" for target, memory_id in found.items() if memory_id}


def linking_to(memory: Memory) -> list[Place]:
    note = Note.objects.filter(version_id=memory.head_id).first()
    keys = {note.key, note.declared_key} - {""} if note else set()
    rows = list(index.rows_with_keys(memory.store_id, keys))
    if not rows:
        return []
    directory = index.directory(memory.store_id)
    found = set()
    for row in rows:
        path = directory.paths.get(row.memory_id)
        if path and row.memory_id != memory.id and directory.resolve(path, row.target) == memory.id:
            found.add(Place(path, row.memory_id))
    return sorted(found)


def broken(store_id: str) -> list[Place]:
    """The links to a note that is not there. Another kind of file may be meant to be elsewhere."""
    own = Link.objects.filter(store_id=store_id)
    at_path = Memory.objects.filter(store_id=store_id, path=OuterRef("path"), deleted_at=None)
    named = Note.objects.filter(store_id=store_id, key=OuterRef("key"))
    declared = Note.objects.filter(store_id=store_id, declared_key=OuterRef("key"))
    # The database rules out nearly all that work, and the directory judges the rest.
    doubtful = [
        *index.rows(own.exclude(path="").filter(~Exists(at_path))),
        *index.rows(own.filter(~Exists(named), ~Exists(declared), path="")),
    ]
    if not doubtful:
        return []
    directory = index.directory(store_id)
    found = []
    for row in doubtful:
        path = directory.paths.get(row.memory_id)
        if path and _means_a_note(row.target) and not directory.resolve(path, row.target):
            found.append(Place(path, row.memory_id, row.target))
    return sorted(found)


def unlisted(store_id: str) -> Unlisted:
    """The memories that no index file names. Without one at the top of the store, there are none."""
    notes = Note.objects.filter(store_id=store_id, key__in=links.INDEX_NAMES)
    files = [
        (Place(path, memory_id), text)
        for memory_id, path, text in notes.values_list("memory_id", "version__path", "text__content")
        if path
    ]
    at_top = [place for place, _ in files if place.path.count("/") == 1]
    if not at_top:
        return Unlisted(None, [])
    directory = index.directory(store_id)
    paths = {place.memory_id: place.path for place, _ in files}
    named = {(paths[row.memory_id], row.target) for row in index.rows_in(paths)}
    named |= {(place.path, target) for place, text in files for target in links.mentioned_paths(text)}
    listed = {directory.resolve(path, target) for path, target in named}
    listed |= {place.memory_id for place in at_top}
    missing = [Place(path, key) for key, path in directory.paths.items() if key not in listed]
    return Unlisted(min(at_top), sorted(missing))


def _means_a_note(target: Target) -> bool:
    return target.wiki or ("." in target.name.rpartition("/")[2] and links.is_note(target.name))
