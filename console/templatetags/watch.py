"""Says on a case's pages where its watch stands. Every template has this tag."""

from typing import Any

from django import template

from console.erasure import watching
from console.models import Erasure
from console.watch import lifetime

register = template.Library()


@register.inclusion_tag("watch/panel.html")
def watch_panel(case: Erasure) -> dict[str, Any]:
    case = watching.first_case(case)
    return {"case": case, "watch": lifetime.describe(case), "can_change": lifetime.can_change(case)}
