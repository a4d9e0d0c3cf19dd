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

EARLIEST = -(2**62)
LATEST = 2**62


@dataclass
class Where:
    """The conditions of a query, with their values."""

    clauses: list[str] = field(default_factory=list)
    values: list[object] = field(default_factory=list)

    def add(self, clause: str, *values: object) -> Self:
        """Adds a condition, unless one of its values is None."""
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

    @property
    def after_id(self) -> str:
        """The id that this page starts after. It is empty for the first page."""
        if self.after is None:
            return ""
        return self.after[1]

    def by_time(self, where: Where, table: str) -> str:
        """Narrows `where` to this page and gives the end of the query, with one row to spare."""
        # One bound for each end: given two, SQLite may seek to the looser and scan from there.
        low = (self.since, "")
        high = (self.until + 1, "")
        if self.after and self.ascending:
            low = max(low, self.after)
        elif self.after:
            high = min(high, self.after)
        key = f"({table}.created_at, {table}.id)"
        where.add(f"{key} > (?, ?) AND {key} < (?, ?)", *low, *high)
        way = "ASC" if self.ascending else "DESC"
        return f"WHERE {where} ORDER BY {table}.created_at {way}, {table}.id {way} LIMIT {self.size + 1}"

    def answer(
        self, found: Sequence[Item], shape: Callable[[Item], Json], position: Callable[[Item], Position]
    ) -> Json:
        """The API's reply for this page. An item beyond the page's size means that there is a next one."""
        shown = found[: self.size]
        cursor = None
        if len(found) > len(shown):
            cursor = _write_cursor(self.number + 1, position(shown[-1]) if shown else self.after)
        return {"data": [shape(item) for item in shown], "next_page": cursor}


def _write_cursor(number: int, after: Position | None) -> str:
    encoded = base64.urlsafe_b64encode(json.dumps([number, after]).encode())
    return "page_" + encoded.decode().rstrip("=")


def read_cursor(cursor: str) -> tuple[int, Position | None]:
    """The page's number, and the position that it starts after. No cursor means the first page."""
    if not cursor:
        return 0, None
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
