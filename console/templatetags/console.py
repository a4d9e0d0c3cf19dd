"""Filters and tags that every template has."""

from collections.abc import Mapping
from datetime import datetime, timedelta, tzinfo
from typing import Any
from urllib.parse import urlencode

from django import template
from django.conf import settings
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from console.models.fields import new_id
from console.text import visible
from console.text.markup import inline_html
from console.web import time_zones
from console.web.forms import ZoneField

register = template.Library()

_UNITS = ((86400, "day", "days"), (3600, "h", "h"), (60, "min", "min"), (1, "s", "s"))


@register.filter
def text(value: str | None) -> SafeString:
    """Any text from the API: escaped, with hidden characters shown, and kept from reordering the page."""
    return mark_safe(f"<bdi>{inline_html(value or '')}</bdi>")


@register.filter
def plain(value: str | None) -> str:
    """The same for attributes and options, which cannot hold markup."""
    return visible.plain(value or "")


@register.filter
def number(value: int | None) -> str:
    return f"{value or 0:,}"


@register.filter
def count(value: int | None, nouns: str) -> str:
    """`3|count:"memory,memories"` and `3|count:"version"`."""
    one, _, many = nouns.partition(",")
    return f"{number(value)} {one if value == 1 else many or one + 's'}"


@register.filter
def size(value: int | None) -> str:
    value = value or 0
    if value < 1000:
        return count(value, "byte")
    return f"{value / 1e3:.1f} kB" if value < 1e6 else f"{value / 1e6:.1f} MB"


@register.filter
def duration(span: timedelta) -> str:
    seconds = abs(span.total_seconds())
    unit, one, many = next((entry for entry in _UNITS if seconds >= entry[0]), _UNITS[-1])
    return count(round(seconds / unit), f"{one},{many}")


@register.filter
def when(moment: datetime | str | None) -> str:
    """A relative time, with the exact one on hover."""
    if not moment:
        return "never"
    moment = _as_time(moment)
    age = timezone.now() - moment
    relative = f"{duration(age)} ago" if age > timedelta() else f"in {duration(age)}"
    return format_html(
        '<time datetime="{}" title="{}">{}</time>',
        moment.isoformat(),
        exact(moment),
        "just now" if abs(age.total_seconds()) < 5 else relative,
    )


@register.filter
def exact(moment: datetime | str, zone: tzinfo | None = None) -> str:
    return time_zones.exact(_as_time(moment), zone)


def _as_time(moment: datetime | str) -> datetime:
    if isinstance(moment, str):
        return datetime.fromisoformat(moment)
    return moment


@register.filter
def zone_name(zone: tzinfo | str) -> str:
    return str(zone).replace("_", " ")


@register.simple_tag
def filter_zone(options: Mapping[str, str] | None) -> str:
    """The zone of a date filter: the one its dates were given in, or the browser's while it has none."""
    if options and (options.get("since") or options.get("until")):
        return str(ZoneField.zone(options.get("zone", "")))
    return timezone.get_current_timezone_name()


@register.filter
def copyable(value: str, label: str = "") -> SafeString:
    """An id that one click copies."""
    return format_html(
        '<button type="button" class="id" data-copy="{}" title="Copy">{}</button>', value, label or value
    )


@register.filter
def get(mapping: dict[Any, Any], key: Any) -> Any:
    return mapping.get(key)


@register.simple_tag
def random_id() -> str:
    return new_id()


@register.simple_tag
def query(**values: object) -> str:
    """Like `querystring`, but for a link to another page: it carries nothing over from this one's URL."""
    given = {name: value for name, value in values.items() if value}
    return f"?{urlencode(given)}" if given else ""


@register.simple_tag
def capacity_bar(memories: int) -> SafeString:
    """Shows only for a store that is at least a quarter full."""
    capacity = settings.CONSOLE_STORE_CAPACITY
    if memories < capacity / 4:
        return SafeString()
    level = ""
    if memories >= capacity:
        level = "full"
    elif memories >= capacity * 0.8:
        level = "high"
    return format_html(
        '<progress class="{}" max="{}" value="{}" aria-label="{} of {} memories"></progress>',
        level,
        capacity,
        memories,
        number(memories),
        number(capacity),
    )
