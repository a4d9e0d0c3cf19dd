"""Shows a legal hold wherever its store or memory is shown. Every template has these tags."""

from typing import Any

from django import template
from django.utils.html import format_html

from console.holds import coverage

register = template.Library()


@register.simple_tag(takes_context=True)
def hold_badge(context: template.Context, store_id: str, memory_id: str = "") -> str:
    held = _held(context)
    if references := held.on(store_id, memory_id):
        return _badge("Legal hold", references)
    if not memory_id and (references := held.within(store_id)):
        return _badge("Partly on legal hold", references)
    return ""


@register.inclusion_tag("holds/notice.html", takes_context=True)
def hold_notice(context: template.Context, store_id: str, memory_id: str = "") -> dict[str, Any]:
    held = _held(context)
    return {
        "on_store": held.on(store_id),
        "references": held.on(store_id, memory_id) if memory_id else held.within(store_id),
        "memory_id": memory_id,
        "has": context.get("has"),
    }


def _badge(label: str, references: list[str]) -> str:
    return format_html('<span class="badge accent" title="{}">{}</span>', ", ".join(references), label)


def _held(context: template.Context) -> coverage.Held:
    """One query for a page, however many rows it has."""
    kept = vars(getattr(context, "request", context))
    if "legal_holds" not in kept:
        kept["legal_holds"] = coverage.current()
    held: coverage.Held = kept["legal_holds"]
    return held
