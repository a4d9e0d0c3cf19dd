"""Keeps the links of a store's current versions in tables, so that no page has to read every text."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from console.db.transactions import upsert, write_transaction
from console.foreground import giving_way
from console.mirror import tree
from console.models import Link, Memory, Note, Version
from console.text import links
from console.text.links import Directory, Target
from console.thread_pool import batches

# A page reads this many changed memories itself. More than that are the worker's job.
READ_FOR_A_PAGE = 100
_AT_ONCE = 100


class Row(NamedTuple):
    """A link, with the memory and version that it is in."""

    memory_id: str
    version_id: str
    number: int
    target: Target


def unread(store_id: str) -> QuerySet[Memory]:
    return tree.live(store_id).filter(~Exists(Note.objects.filter(version_id=OuterRef("head_id"))))


def readable(store_id: str) -> QuerySet[Memory]:
    """Those unread memories whose text has been copied."""
    return unread(store_id).filter(head__text__isnull=False, head__path_text__isnull=False)


def refresh(store_id: str, *, most: int | None = None) -> int:
    """Reads what has changed, or the first `most` of it. Returns how many memories are still unread."""
    waiting = unread(store_id).count()
    read = 0
    if waiting:
        for head_ids in batches(list(readable(store_id).values_list("head_id", flat=True)[:most]), _AT_ONCE):
            read += _read([head_id for head_id in head_ids if head_id])
    notes = Note.objects.filter(store_id=store_id)
    # Counting is quicker than looking for the notes that are no longer current, and there are seldom any.
    if notes.count() != tree.live(store_id).count() - waiting + read:
        is_current = Exists(tree.live(store_id).filter(id=OuterRef("memory_id"), head_id=OuterRef("pk")))
        for version_ids in batches(list(notes.filter(~is_current).values_list("pk", flat=True))):
            _forget(version_ids)
    return max(0, waiting - read)


def forget_store(store_id: str) -> None:
    with write_transaction():
        Link.objects.filter(store_id=store_id).delete()
        Note.objects.filter(store_id=store_id).delete()


def directory(store_id: str) -> Directory:
    paths = {key: path for key, path in tree.live(store_id).values_list("id", "path") if path}
    names = Note.objects.filter(store_id=store_id, declared_key__gt="")
    return Directory(paths, dict(names.values_list("memory_id", "declared_key")))


def directory_of(memory_ids: Collection[str]) -> Directory:
    """Only these memories of a store, which is enough for their names but not to follow a link."""
    paths: dict[str, str] = {}
    names: dict[str, str] = {}
    for batch in batches(memory_ids):
        memories = Memory.objects.filter(id__in=batch)
        live = memories.filter(deleted_at=None).values_list("id", "path")
        paths |= {key: path for key, path in live if path}
        notes = Note.objects.filter(version_id__in=memories.values("head_id"), declared_key__gt="")
        names.update(notes.values_list("memory_id", "declared_key"))
    return Directory(paths, names)


def rows(found: QuerySet[Link]) -> list[Row]:
    columns = found.values_list("memory_id", "note_id", "number", "name", "wiki")
    return [
        Row(memory_id, note_id, number, Target(name, wiki))
        for memory_id, note_id, number, name, wiki in columns
    ]


def rows_with_keys(store_id: str, keys: Collection[str]) -> Iterator[Row]:
    for batch in batches(keys):
        yield from rows(Link.objects.filter(store_id=store_id, key__in=batch))


def rows_in(memory_ids: Collection[str]) -> Iterator[Row]:
    for batch in batches(memory_ids):
        heads = Memory.objects.filter(id__in=batch, deleted_at=None).values("head_id")
        yield from rows(Link.objects.filter(note_id__in=heads))


def _forget(version_ids: Collection[str]) -> None:
    with write_transaction():
        Link.objects.filter(note_id__in=version_ids).delete()
        Note.objects.filter(version_id__in=version_ids).delete()


def _read(version_ids: list[str]) -> int:
    versions = Version.objects.filter(id__in=version_ids, text__isnull=False, path_text__isnull=False)
    found = {version.id: _rows_of(version) for version in giving_way(versions.select_related("text"))}
    if not found:
        return 0
    with write_transaction():
        # One may have been purged meanwhile, and another process may have read them too.
        kept = [found[key] for key in versions.values_list("id", flat=True) if key in found]
        _forget(list(found))
        upsert(Note, [note for note, _ in kept])
        upsert(Link, [link for _, own_links in kept for link in own_links])
    return len(kept)


def _rows_of(version: Version) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    path = version.path or ""
    text = version.content or ""
    if not links.is_note(path):
        text = ""
    origin = {name: getattr(version, name) for name in ("store_id", "memory_id", "text_id", "path_text_id")}
    key = links.name_key(path)
    declared_key = links.name_key(links.declared_name(text))
    if declared_key == key:
        declared_key = ""
    note = origin | {"version_id": version.id, "key": key, "declared_key": declared_key}
    own_links = [
        origin | {"note_id": version.id, "number": number} | _columns(path, target)
        for number, target in enumerate(links.targets(text))
        if target.wiki or links.absolute(path, target.name)
    ]
    return note, own_links


def _columns(source: str, target: Target) -> dict[str, Any]:
    path = ""
    if not target.wiki or "/" in target.name:
        path = links.absolute(source, target.name) or "/"
    return {"name": target.name, "wiki": target.wiki, "key": links.name_key(target.name), "path": path}
