"""Keyset paging. A cursor holds only times and ids, because it travels in URLs."""

import base64
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

from console.sandbox.errors import invalid
from console.sandbox.values import Json

Item = TypeVar("Item")
Position = tuple[int, str]

EARLIEST, LATEST = -(2**62), 2**62


@dataclass
class Where:
    """The conditions of a query, with their values."""

    clauses: list[str] = field(default_factory=list)
    values: list[object] = field(default_factory=list)

    def add(self, clause: str, *values: object) -> Self:
        """A filter whose value is None was not asked for."""
        if None not in values:
            self.clauses.append(clause)
            self.values.extend(values)
        return self

    def __str__(self) -> str:
        return " AND ".join(self.clauses) or "1"


@dataclass(frozen=True)
class Page:
    """Which part of a list is wanted. `since` and `until` are inclusive."""

    size: int = LATEST
    after: Position | None = None
    number: int = 0
    since: int = EARLIEST
    until: int = LATEST
    ascending: bool = False

    def by_time(self, where: Where, table: str) -> str:
        """Narrows `where` to this page and gives the end of the query, with one row to spare."""
        # One bound for each end: given two, SQLite may seek to the looser and scan from there.
        low, high = (self.since, ""), (self.until + 1, "")
        if self.after:
            low, high = (max(low, self.after), high) if self.ascending else (low, min(high, self.after))
        key = f"({table}.created_at, {table}.id)"
        where.add(f"{key} > (?, ?) AND {key} < (?, ?)", *low, *high)
        way = "ASC" if self.ascending else "DESC"
        return f"WHERE {where} ORDER BY {table}.created_at {way}, {table}.id {way} LIMIT {self.size + 1}"

    def answer(
        self, found: Sequence[Item], shape: Callable[[Item], Json], position: Callable[[Item], Position]
    ) -> Json:
        shown = found[: self.size]
        cursor = None
        if len(found) > len(shown):
            cursor = _write_cursor(self.number + 1, position(shown[-1]) if shown else self.after)
        return {"data": [shape(item) for item in shown], "next_page": cursor}


def _write_cursor(number: int, after: Position | None) -> str:
    return "page_" + base64.urlsafe_b64encode(json.dumps([number, after]).encode()).decode().rstrip("=")


def read_cursor(cursor: str) -> tuple[int, Position | None]:
    try:
        decoded = json.loads(base64.urlsafe_b64decode(cursor.removeprefix("page_") + "=="))
    except ValueError:
        decoded = None
    match decoded:
        case [int(number), None]:
            return number, None
        case [int(number), [int(time), str(last)]] if EARLIEST < time < LATEST and last.isascii():
            return number, (time, last)
    raise invalid("page: not a cursor from this list.")
