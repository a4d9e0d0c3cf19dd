"""A store as a ZIP. The mirror is read a batch at a time, each just before it is written."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db.models import Q, prefetch_related_objects
from django.utils import timezone

from console import audit_log, budget
from console.api.records import Json
from console.budget import Priority
from console.db.transactions import write_transaction
from console.mirror import live, purge, sync, tree
from console.mirror.authors import Authors
from console.models import Memory, Store, Version
from console.models.fields import to_bytes
from console.text import archive
from console.thread_pool import batches, parallel
from console.transfer.export_format import FORMAT, HISTORY, KIND, MANIFEST, FileNames

_BATCH = 200


class Failed(Exception):
    """Why there is no export. The reason never quotes a path or text."""


@contextmanager
def audited(store_id: str, *, by: str) -> Iterator[None]:
    """The export counts as done only if the block ends, so deliver the file inside it."""
    began = timezone.now()
    audit_log.record(by, "export", outcome="started", store_id=store_id)
    try:
        yield
    except BaseException:
        audit_log.record(by, "export", outcome="failed", store_id=store_id)
        raise
    audit_log.record(by, "export", store_id=store_id)
    with write_transaction():
        Store.objects.filter(id=store_id).update(exported_at=began)


class Export:
    """Making one syncs the store. With `only`, it has just the memories with those ids."""

    def __init__(self, store_id: str, *, history: bool, only: Collection[str] = ()) -> None:
        # A head cannot be redacted, so without the history a list of the heads is enough.
        outcome = sync.run([store_id], full=history, heads=True)
        if store_id not in outcome.read:
            raise Failed(f"The store could not be read. {outcome.failed.get(store_id, sync.GONE)}")
        self.store_id = store_id
        self.history = history
        self._only = only
        self.memories: list[Json] = []
        self.versions = 0
        self._api = budget.get_client(Priority.TASK)
        self._written: set[str] = set()

    def chunks(self) -> Iterator[bytes]:
        return archive.stream(self.entries())

    def entries(self) -> Iterator[archive.Entry]:
        yield from self._files()
        if self.history:
            yield HISTORY, self._lines()
        pieces = json.JSONEncoder(ensure_ascii=False, indent=1).iterencode(self._manifest())
        yield MANIFEST, (to_bytes("".join(batch)) for batch in batches(pieces, 10_000))
        self._check_nothing_redacted()

    def _files(self) -> Iterator[archive.Entry]:
        names = FileNames()
        memories = tree.live(self.store_id)
        if self._only:
            memories = memories.filter(id__in=self._only)
        paths = dict(memories.values_list("id", "path"))
        for batch in batches(sorted(paths, key=lambda key: paths[key] or ""), _BATCH):
            heads = self._heads(batch)
            authors = Authors(heads)
            for head in heads:
                assert head.path and head.content is not None
                file = names.add(head.path, head.memory_id)
                self.memories.append({"file": file, **self._describe(head, authors)})
                yield file, to_bytes(head.content)

    def _heads(self, memory_ids: list[str]) -> list[Version]:
        memories = Memory.objects.filter(id__in=memory_ids, deleted_at=None)
        # Written since the sync, and so far known only from a listing.
        unread = memories.filter(head__text=None).values_list("id", flat=True)
        parallel(lambda memory_id: live.head(self.store_id, memory_id, self._api), unread)
        found = memories.select_related("head__text").in_bulk()
        heads = [found[key].head for key in memory_ids if key in found]
        if not all(head and head.text for head in heads):
            raise Failed("A memory changed while it was being read. Export again.")
        return list(filter(None, heads))

    def _lines(self) -> Iterator[bytes]:
        # Of the versions that the API has let expire, those that are merely in the trash stay out.
        versions = Version.objects.filter(Q(expired=False) | purge.kept())
        if self._only:
            versions = versions.filter(memory_id__in=self._only)
        versions = versions.order_by("created_at", "id")
        ids = list(versions.filter(store_id=self.store_id).values_list("id", flat=True))
        for batch in batches(ids, _BATCH):
            rows = versions.filter(id__in=batch)
            found = list(rows.select_related("text"))
            if any(version.sha and not version.text for version in found):
                live.fetch_texts(rows, self._api)
                found = list(rows.select_related("text"))
            prefetch_related_objects([v for v in found if v.operation == "deleted"], "memory")
            authors = Authors(found)
            self.versions += len(found)
            yield b"".join(self._line(version, authors) for version in found)

    def _line(self, version: Version, authors: Authors) -> bytes:
        redactor = None
        if version.redacted_at:
            name = authors.redactor(version).name
            redactor = {"type": version.redactor_type, "id": version.redactor_id, "name": name}
        line = self._describe(version, authors) | {
            "operation": version.operation,
            "redacted_at": _time(version.redacted_at),
            "redacted_by": redactor,
            "content": version.content,
        }
        # As ASCII, since some readers of lines also break at U+2028 and U+0085.
        return f"{json.dumps(line)}\n".encode()

    def _describe(self, version: Version, authors: Authors) -> Json:
        if not version.redacted_at:
            self._written.add(version.id)
        return {
            "path": version.path,
            "memory_id": version.memory_id,
            "version_id": version.id,
            "content_sha256": version.sha,
            "content_size_bytes": version.size,
            "written_at": _time(version.created_at),
            "author": {
                "type": version.actor_type,
                "id": version.actor_id,
                "name": authors.writer(version).name,
            },
        }

    def _manifest(self) -> Json:
        store = self._store()
        details = {name: getattr(store, name) for name in ("id", "name", "description", "metadata")}
        return {
            "kind": KIND,
            "format": FORMAT,
            "exported_at": _time(timezone.now()),
            "store": details
            | {"created_at": _time(store.created_at), "archived_at": _time(store.archived_at)},
            "coverage": {
                "complete": True,
                "reconciled_at": _time(store.reconciled_at),
                "memories": len(self.memories),
                "history": self.history,
                "versions": self.versions if self.history else None,
            },
            "memories": self.memories,
        }

    def _store(self) -> Store:
        if store := Store.objects.filter(id=self.store_id).first():
            return store
        raise Failed("The store was deleted during the export.")

    def _check_nothing_redacted(self) -> None:
        """What was already written cannot be taken out, so the file must never become whole.

        The API is not asked again. That takes as long as the first comparison, and leaves as wide a gap.
        """
        redacted = self._store().versions.exclude(redacted_at=None).values_list("id", flat=True)
        if not self._written.isdisjoint(redacted):
            raise Failed("A version was redacted after it had been written to the file. Export again.")


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
