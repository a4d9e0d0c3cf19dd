"""What every preview says about how much was searched, and who could write the text back."""

from typing import Any

from console import actors
from console.erasure import reach
from console.models import Erasure, Store

_UNREAD_SHOWN = 20


def context(case: Erasure, affected_stores: set[str]) -> dict[str, Any]:
    unread = list(case.facts["unread"].items())[:_UNREAD_SHOWN]
    stores = Store.objects.in_bulk([store_id for store_id, _ in unread])
    return {
        "officer": actors.name(case.actor),
        "store_count": case.facts["read"] + len(case.facts["unread"]),
        "unread": [(store_id, stores.get(store_id), reason) for store_id, reason in unread],
        "running": reach.running_sessions(affected_stores),
    }
