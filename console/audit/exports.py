"""The audit log as a file."""

import itertools
import json
from collections.abc import Iterator

from console import audit_log
from console.audit import queries
from console.text import spreadsheet
from console.thread_pool import batches

CONTENT_TYPES = {"csv": "text/csv; charset=utf-8", "jsonl": "application/x-ndjson"}


def chunks(wanted: queries.Filter, file_format: str, *, by: str) -> Iterator[bytes]:
    """Records the export at once, and reads the rows as the chunks are used."""
    audit_log.record(by, "export_audit", detail=file_format)
    records = queries.records(wanted)
    if file_format == "csv":
        lines = _csv(records)
    else:
        lines = (f"{json.dumps(record)}\n".encode() for record in records)
    return (b"".join(batch) for batch in batches(lines))


def _csv(records: Iterator[dict[str, object]]) -> Iterator[bytes]:
    columns = (*queries.COLUMNS[:2], "person", *queries.COLUMNS[2:])
    rows = ([record[column] or "" for column in columns] for record in records)
    return spreadsheet.lines(itertools.chain([columns], rows))
