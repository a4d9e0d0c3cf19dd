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
    watch = lifetime.describe(case)
    return {
        "case": case,
        "watch": watch,
        "can_change": lifetime.can_change(case),
        "may_be_old": watch["reappeared_at"] and _is_only_where_nobody_searched(case),
    }


def _is_only_where_nobody_searched(case: Erasure) -> bool:
    receipts = [member.receipt for member in watching.family(case) if member.receipt]
    searched_sessions = any(receipt.get("sessions_searched") is not None for receipt in receipts)
    return not searched_sessions and lifetime.is_back_only_in_sessions(case)
