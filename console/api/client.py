"""The endpoints. `Reader` is handed to everyone, and `Writer` only to the executor and the API check."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import TypeVar
from urllib.parse import quote

from console.api import errors, limits
from console.api.records import (
    Agent,
    Deployment,
    Dream,
    Environment,
    Json,
    Memory,
    Page,
    Session,
    Store,
    Version,
)
from console.api.transport import Transport

T = TypeVar("T")

STORES = "memory_stores"


def items(pages: Iterable[Page[T]]) -> Iterator[T]:
    for page in pages:
        yield from page.items


def route(*parts: str) -> str:
    # With one of these, the URL would name another endpoint.
    if {"", ".", ".."}.intersection(parts):
        raise errors.BadId
    return "/".join(quote(part, safe="") for part in parts)


def store_in(path: str) -> str:
    """The id of the store that a route is about, if there is one."""
    resource, _, rest = path.partition("/")
    return rest.partition("/")[0] if resource == STORES else ""


def _view(*, full: bool) -> Json:
    if full:
        return {"view": "full", "limit": limits.FULL_PAGE_SIZE}
    return {"view": "basic"}


def _between(since: datetime | None, until: datetime | None = None) -> Json:
    bounds = {"created_at[gte]": since, "created_at[lte]": until}
    return {name: time.isoformat() for name, time in bounds.items() if time}


class Reader:
    def __init__(self, transport: Transport) -> None:
        self.transport = transport

    def ping(self) -> None:
        """The smallest call that shows whether the API answers, and for which workspace."""
        self.transport.call("GET", STORES, lambda reply: reply["data"], {"limit": 1})

    def stores(self, *, since: datetime | None = None) -> Iterator[Page[Store]]:
        return self._pages(STORES, Store.parse, {"include_archived": "true", **_between(since)})

    def store(self, store_id: str) -> Store:
        return self.transport.call("GET", route(STORES, store_id), Store.parse)

    def memories(self, store_id: str, *, full: bool = False) -> Iterator[Page[Memory]]:
        return self._pages(route(STORES, store_id, "memories"), Memory.parse, _view(full=full))

    def memory(self, store_id: str, memory_id: str) -> Memory:
        path = route(STORES, store_id, "memories", memory_id)
        return self.transport.call("GET", path, Memory.parse, {"view": "full"})

    def versions(
        self,
        store_id: str,
        *,
        full: bool = False,
        since: datetime | None = None,
        until: datetime | None = None,
        **filters: str,
    ) -> Iterator[Page[Version]]:
        """Newest first. Filters: memory_id, operation, session_id, api_key_id, service_account_id."""
        query = {**_view(full=full), **_between(since, until), **filters}
        return self._pages(route(STORES, store_id, "memory_versions"), Version.parse, query)

    def version(self, store_id: str, version_id: str, *, full: bool = True) -> Version:
        path = route(STORES, store_id, "memory_versions", version_id)
        return self.transport.call("GET", path, Version.parse, {"view": "full" if full else "basic"})

    def sessions(
        self,
        *,
        store_id: str | None = None,
        statuses: Sequence[str] = (),
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> Iterator[Page[Session]]:
        """Newest first."""
        query = {"include_archived": "true", "memory_store_id": store_id, "statuses[]": list(statuses)}
        return self._pages("sessions", Session.parse, query | _between(since, until))

    def session(self, session_id: str) -> Session:
        return self.transport.call("GET", route("sessions", session_id), Session.parse)

    def agents(self) -> Iterator[Page[Agent]]:
        return self._pages("agents", Agent.parse, {})

    def environments(self) -> Iterator[Page[Environment]]:
        return self._pages("environments", Environment.parse, {})

    def deployments(self) -> Iterator[Page[Deployment]]:
        """Those that are not archived."""
        return self._pages("deployments", Deployment.parse, {})

    def dreams(
        self, *, statuses: Sequence[str] = (), include_archived: bool = False
    ) -> Iterator[Page[Dream]]:
        query: Json = {"statuses[]": list(statuses)}
        if include_archived:
            query["include_archived"] = "true"
        return self._pages("dreams", Dream.parse, query)

    def dream(self, dream_id: str) -> Dream:
        return self.transport.call("GET", route("dreams", dream_id), Dream.parse)

    def _pages(self, path: str, parse: Callable[[Json], T], query: Json) -> Iterator[Page[T]]:
        def parse_page(data: Json) -> tuple[list[T], str | None]:
            return [parse(item) for item in data["data"]], data.get("next_page")

        cursor = None
        while True:
            paged = {"limit": limits.PAGE_SIZE, **query, "page": cursor}
            found, cursor = self.transport.call("GET", path, parse_page, paged)
            yield Page(found, more=bool(cursor), server_time=self.transport.server_time)
            if not cursor:
                return
