"""Shows unfinished work where it was left."""

from typing import Any

from django import template

from console.plans import kinds, unfinished

register = template.Library()
_SHOWN = 3


@register.inclusion_tag("work/notices.html", takes_context=True)
def unfinished_work(context: template.Context, store_id: str, memory_id: str = "") -> dict[str, Any]:
    plans = list(unfinished.plans(store_id=store_id, memory_id=memory_id)[: _SHOWN + 1])
    return {
        "plans": [(plan, kinds.of(plan).label) for plan in plans[:_SHOWN]],
        "more": len(plans) > _SHOWN,
        "has": context["has"],
    }
