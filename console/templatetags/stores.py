"""Why a store, or the whole workspace, cannot be read."""

from django import template

from console.mirror import coverage
from console.models import Store

register = template.Library()


@register.simple_tag
def why_unread(store: Store) -> str:
    """The store's own error, or what keeps every store from being read, such as an outage."""
    return store.error or coverage.of([store.id]).list_error


@register.simple_tag
def why_nothing_is_read() -> str:
    return coverage.workspace_problem()


@register.simple_tag
def unread_store_count() -> int:
    return Store.objects.filter(coverage.MISSING).count()
