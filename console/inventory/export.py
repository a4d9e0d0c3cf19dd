"""The inventory as a CSV file, a row for each kind."""

from collections.abc import Iterator
from datetime import datetime

from django.utils import timezone

from console import audit_log
from console.inventory import counting, gaps
from console.inventory.counting import Holding, Tally
from console.models.findings import KINDS
from console.text import spreadsheet


def csv_file(*, by: str) -> bytes:
    audit_log.record(by, "export_inventory", detail="csv")
    about = _about()
    rows = [dict(_cells(counting.holding(kind), about)) for kind in KINDS]
    return b"".join(spreadsheet.lines([rows[0].keys(), *(row.values() for row in rows)]))


def _about() -> dict[str, object]:
    """Goes in every row, so that no row can be quoted without it."""
    missed = gaps.now()
    return {
        "coverage": "complete" if missed.complete else "incomplete",
        "stores_covered": missed.coverage.covered,
        "stores_total": missed.coverage.total,
        "texts_not_scanned": missed.unscanned + missed.uncopied,
        "up_to_date_as_of": _time(missed.coverage.oldest),
        "counted_at": _time(timezone.now()),
    }


def _cells(holding: Holding, about: dict[str, object]) -> Iterator[tuple[str, object]]:
    yield "kind", holding.kind
    yield "label", holding.label
    yield from _tally_cells("current", holding.current)
    yield from _tally_cells("history", holding.history)
    yield "values_only_in_history", holding.only_in_history
    yield "expected_values", holding.expected
    yield from about.items()
    for day, count in holding.trend:
        yield f"values_on_{day}", count


def _tally_cells(prefix: str, tally: Tally) -> Iterator[tuple[str, object]]:
    yield f"{prefix}_values", len(tally.values)
    yield f"{prefix}_memories", len(tally.memory_ids)
    yield f"{prefix}_stores", len(tally.store_ids)
    yield f"{prefix}_oldest", _time(tally.oldest.created_at if tally.oldest else None)


def _time(moment: datetime | None) -> str:
    return moment.isoformat(timespec="seconds") if moment else ""
