"""An HTTP request and its reply, and the reading of a request's parameters."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self
from urllib.parse import parse_qsl

from console.api.limits import FULL_PAGE_SIZE, PAGE_SIZE
from console.sandbox import checks
from console.sandbox.errors import invalid
from console.sandbox.paging import EARLIEST, LATEST, Page, read_cursor
from console.sandbox.values import Json, api_key_id, micros

_DEFAULT_LIMIT = 20


class Headers(dict[str, str]):
    """Names are kept in lower case and looked up in any case."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """A header that was sent twice has its values joined with a comma."""
        values: dict[str, list[str]] = {}
        for name, value in pairs:
            values.setdefault(name.lower(), []).append(value.strip())
        return cls({name: ",".join(parts) for name, parts in values.items()})

    def __getitem__(self, name: str) -> str:
        return super().__getitem__(name.lower())

    def __contains__(self, name: object) -> bool:
        return super().__contains__(str(name).lower())

    def get(self, name: str, default: Any = None, /) -> Any:
        return super().get(name.lower(), default)


@dataclass
class Reply:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Request:
    method: str
    path: str
    query: Json
    headers: Headers
    body: bytes

    @property
    def key(self) -> str:
        scheme, _, token = self.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            token = self.headers.get("x-api-key", "")
        return str(token).strip()

    @property
    def actor(self) -> Json:
        return {"type": "api_actor", "api_key_id": api_key_id(self.key)}

    def json(self, *allowed: str) -> Json:
        try:
            return checks.fields(json.loads(self.body or b"{}"), "body", allowed)
        except (ValueError, RecursionError):
            raise invalid("The body is not valid JSON.") from None

    def given(self, *names: str) -> list[str]:
        """The values of those of the query parameters that were sent."""
        return [self.query[name] for name in names if name in self.query]

    def option(self, name: str, options: tuple[str, ...], default: str) -> str:
        return checks.choice(self.query.get(name, default), name, options)

    def full(self, default: str = "basic") -> bool:
        return self.option("view", ("basic", "full"), default) == "full"

    def include_archived(self) -> bool:
        return self.option("include_archived", ("true", "false"), "false") == "true"

    def statuses(self, options: tuple[str, ...]) -> list[str]:
        return [checks.choice(status, "statuses[]", options) for status in self.query.get("statuses[]", [])]

    def page(self, *, short: bool) -> Page:
        """With `short`, pages come empty, a third full and full, in turn."""
        number, after = read_cursor(self.query.get("page", ""))
        size = self._limit()
        if self.full():
            size = min(size, FULL_PAGE_SIZE)
        if short:
            sizes = (0, math.ceil(size / 3), size)
            size = sizes[number % len(sizes)]
        return Page(
            size=size,
            after=after,
            number=number,
            since=max(self._time("gte", EARLIEST), self._time("gt", EARLIEST) + 1),
            until=min(self._time("lte", LATEST), self._time("lt", LATEST) - 1),
            ascending=self.option("order", ("asc", "desc"), "desc") == "asc",
        )

    def _limit(self) -> int:
        limit = self.query.get("limit", str(_DEFAULT_LIMIT))
        if not (limit.isdecimal() and len(limit) < 10 and 1 <= int(limit) <= PAGE_SIZE):
            raise invalid(f"limit: must be 1 to {PAGE_SIZE}.")
        return int(limit)

    def _time(self, bound: str, default: int) -> int:
        name = f"created_at[{bound}]"
        if name not in self.query:
            return default
        try:
            return micros(datetime.fromisoformat(self.query[name]))
        except (ValueError, TypeError):
            raise invalid(f"{name}: must be an RFC 3339 time with a zone.") from None


def parse_query(text: str) -> Json:
    """Values are strings, or lists of them under a name that ends in `[]`."""
    query: Json = {}
    for name, value in parse_qsl(text, keep_blank_values=True):
        if name.endswith("[]"):
            query.setdefault(name, []).append(value)
        else:
            query[name] = value
    return query
