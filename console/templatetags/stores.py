"""What every tab of a store shows."""

from django import template

from console.mirror import coverage
from console.models import Store

register = template.Library()


@register.simple_tag
def why_unread(store: Store) -> str:
    """The store's own error, or what keeps every store from being read, such as an outage."""
    return store.error or coverage.of([store.id]).list_error
