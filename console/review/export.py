"""Who changed what, as a CSV file. It has paths and names, and no memory's text."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from console import audit_log
from console.mirror import authors, coverage, old_paths
from console.models import Store, Version
from console.text import spreadsheet
from console.thread_pool import batches

COLUMNS = (
    "at",
    "store",
    "path",
    "change",
    "author",
    "author_detail",
    "size",
    "note",
    "store_id",
    "memory_id",
    "version_id",
    "session_id",
)
_Row = dict[str, object]


@dataclass(frozen=True)
class Wanted:
    since: datetime | None
    until: datetime | None
    store_id: str
    author: str

    def versions(self) -> QuerySet[Version]:
        found = Version.objects.filter(authors.written_by(self.author))
        if self.since:
            found = found.filter(created_at__gte=self.since)
        if self.until:
            found = found.filter(created_at__lt=self.until)
        if self.store_id:
            found = found.filter(store_id=self.store_id)
        return found


def chunks(wanted: Wanted, *, by: str) -> Iterator[bytes]:
    lines = spreadsheet.lines(_table(wanted, by))
    return (b"".join(batch) for batch in batches(lines, 100))


def _table(wanted: Wanted, by: str) -> Iterator[list[object]]:
    yield list(COLUMNS)
    recorded = set()
    for row in _rows(wanted):
        store_id = str(row.get("store_id", ""))
        if store_id not in recorded:
            # Before any of it leaves, and by store, which is how an erasure's receipt finds exports.
            audit_log.record(by, "export", store_id=store_id, detail="changes")
            recorded.add(store_id)
        yield [row.get(column, "") for column in COLUMNS]
    if not recorded:
        audit_log.record(by, "export", detail="changes")


def _rows(wanted: Wanted) -> Iterator[_Row]:
    yield from _gaps(wanted)
    # By store, so that one call checks the paths of a hundred versions.
    ids = wanted.versions().order_by("store_id", "created_at", "id").values_list("id", flat=True)
    for batch in batches(list(ids)):
        found = Version.objects.select_related("store").in_bulk(batch)
        versions = old_paths.check_versions(found[key] for key in batch if key in found).items
        names = authors.Authors(versions)
        for version in versions:
            yield _row(version, names.writer(version))


def _gaps(wanted: Wanted) -> Iterator[_Row]:
    """Rows that say what the file may lack."""
    store_ids = [wanted.store_id] if wanted.store_id else []
    covered = coverage.of(store_ids, author=wanted.author)
    if covered.list_error:
        yield {"note": f"Incomplete: {covered.list_error}"}
    if covered.names_loading:
        yield {"note": "Incomplete: it is not yet known which agent ran every session."}
    missing = Store.objects.filter(coverage.MISSING)
    if store_ids:
        missing = missing.filter(id__in=store_ids)
    for store in missing:
        yield {
            "store": store.name,
            "store_id": store.id,
            "note": "Incomplete: this store was not fully read.",
        }


def _row(version: Version, author: authors.Author) -> _Row:
    return {
        "at": version.created_at.isoformat(),
        "store": version.store.name,
        "path": version.path or "",
        "change": version.operation,
        "author": author.name,
        "author_detail": author.detail,
        "size": "" if version.size is None else version.size,
        "note": "Redacted" if version.redacted_at else "",
        "store_id": version.store_id,
        "memory_id": version.memory_id,
        "version_id": version.id,
        "session_id": author.session_id,
    }
