"""All that a hold covers as one ZIP: a folder for each store, laid out like that store's own export."""

import json
from collections import defaultdict
from collections.abc import Iterator

from console import audit_log
from console.holds import details
from console.models import Hold, Store
from console.text import archive
from console.transfer.services import Export

SUMMARY = "hold.json"
_DETAILS = ("store_id", "name", "description", "metadata", "replaced_at")


def chunks(hold: Hold, *, by: str) -> Iterator[bytes]:
    """Reconciles the stores before its first chunk, which is empty. Raises `Failed` if one cannot be read."""
    _audit(hold, by, "started")
    try:
        exports = [Export(store_id, history=True, only=only) for store_id, only in _memories(hold).items()]
        yield b""
        yield from archive.stream(_entries(hold, exports))
    except BaseException:
        _audit(hold, by, "failed")
        raise
    _audit(hold, by, "done")


def _memories(hold: Hold) -> dict[str, list[str]]:
    """The held memories of each store that still exists. A store that is held whole has an empty list."""
    by_store = defaultdict(list)
    for place in hold.places.filter(store_id__in=Store.objects.values("id")).order_by("store_id"):
        by_store[place.store_id].append(place.memory_id)
    return {store_id: [] if "" in ids else ids for store_id, ids in by_store.items()}


def _entries(hold: Hold, exports: list[Export]) -> Iterator[archive.Entry]:
    for export in exports:
        for name, content in export.entries():
            yield f"{export.store_id}/{name}", content
    fields = ("store_id", "memory_id", "added_at", "versions_redacted", "store_deleted_at")
    summary = {
        "kind": "memory-console-hold",
        "format": 1,
        "reference": hold.reference,
        "placed_at": hold.placed_at,
        "places": list(hold.places.order_by("id").values(*fields)),
        "earlier_details": list(details.under(hold).values(*_DETAILS)),
    }
    yield SUMMARY, json.dumps(summary, indent=1, default=lambda moment: moment.isoformat()).encode()


def _audit(hold: Hold, by: str, outcome: str) -> None:
    audit_log.record(by, "export_hold", outcome=outcome, target=hold.id, reference=hold.reference)
