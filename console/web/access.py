"""How a view says who may use it. `middleware.Gate` refuses any view that does not."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from console import audit_log
from console.mirror import live, schedule
from console.models import Role, Store, User, Workspace

View = TypeVar("View", bound=Callable[..., Any])


class Request(HttpRequest):
    """A request that has passed the gate."""

    user: User
    htmx: HtmxDetails


def requires(role: Role | None, methods: str = "GET") -> Callable[[View], View]:
    """A role of None needs no login. `methods` is separated by spaces."""

    def mark(view: View) -> View:
        vars(view).update(role=role, methods=methods.replace("GET", "GET HEAD").split())
        return view

    return mark


def part_of(page: str, *ids: str) -> Callable[[View], View]:
    """For a view that gives only a fragment. Whoever opens its URL is led to the page, by these arguments."""

    def mark(view: View) -> View:
        vars(view).update(part_of=(page, ids))
        return view

    return mark


def viewed(request: Request, **ids: Any) -> None:
    audit_log.record(request.user.actor, "view", **ids)


def public_link(request: HttpRequest, path: str) -> str:
    """A whole URL for use outside this browser. A proxy may have rewritten the request's own host."""
    return request.build_absolute_uri(settings.CONSOLE_PUBLIC_URL + path)


def open_store(store_id: str) -> Store:
    """The store, which now goes first in the sync. A link may be newer than the last store list."""
    store = Store.objects.filter(id=store_id).first()
    if store is None and Workspace.get().started_at:
        store = live.store(store_id)
    store = store or get_object_or_404(Store, id=store_id)
    schedule.note_open(store_id)
    return store
