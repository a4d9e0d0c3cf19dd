"""Keeps an incomplete case among the unfinished work, on its stores and its memories.

The case does so through a plan without steps, whose subject is the case's id.
"""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from console.db.transactions import write_transaction
from console.erasure.results import Remaining, Result
from console.models import Erasure, Leftover, Plan
from console.plans import executor, unfinished

KIND = "erase_result"


def _open_plans() -> QuerySet[Plan]:
    return Plan.objects.filter(kind=KIND, unfinished=True)


def case_ids() -> QuerySet[Plan, Any]:
    return _open_plans().values_list("subject", flat=True)


def is_unfinished(case: Erasure) -> bool:
    return _open_plans().filter(subject=case.id).exists()


def unfinished_since(case: Erasure) -> datetime | None:
    return _open_plans().filter(subject=case.id).values_list("created_at", flat=True).first()


def record(case: Erasure, result: Result) -> None:
    """Adds what a receipt or a check found to be left. A clean result takes nothing away."""
    found = [Leftover(reason=problem) for problem in result["problems"]]
    found += [Leftover(store_id=item["store_id"], reason=item["reason"]) for item in result["unread_stores"]]
    found += [
        Leftover(store_id=item["store_id"], memory_id=item["memory_id"], reason=item["reason"])
        for item in result["remaining"]
    ]
    if found:
        add(case, found)


def add(case: Erasure, found: list[Leftover]) -> None:
    with write_transaction():
        plan = _open_plans().filter(subject=case.id).first() or _new_plan(case)
        known = set(plan.leftovers.values_list("store_id", "memory_id"))
        new = [each for each in found if (each.store_id, each.memory_id) not in known]
        for leftover in new:
            leftover.plan = plan
        Leftover.objects.bulk_create(new, batch_size=500)


def reopen(case: Erasure, places: list[Remaining], reason: str) -> None:
    """Gives these places a new reason, and brings them back if the case was dismissed."""
    with write_transaction():
        plan = _open_plans().filter(subject=case.id).first() or _new_plan(case)
        for item in places:
            place = {"plan": plan, "store_id": item["store_id"], "memory_id": item["memory_id"]}
            Leftover.objects.filter(**place).delete()
            Leftover.objects.create(**place, reason=reason)


def settle(case: Erasure) -> None:
    executor.settle(_open_plans().filter(subject=case.id))


def _new_plan(case: Erasure) -> Plan:
    return Plan.objects.create(
        kind=KIND,
        subject=case.id,
        actor=case.actor,
        reference=case.reference,
        state=Plan.State.ENDED,
        ended_at=timezone.now(),
        unfinished=True,
    )


def hand_over(case: Erasure) -> None:
    """Settles the case that this one follows, whose leftovers this one's receipt has taken on."""
    earlier = case.follows
    if earlier is None:
        return
    # The watch knows only what was typed, so it cannot rule out a typing error.
    if earlier.facts.get("needs_confirming") and case.facts.get("recalled"):
        return
    if covers(case, earlier) and not case.facts.get("leaves_earlier_open"):
        settle(earlier)


def covers(case: Erasure, earlier: Erasure) -> bool:
    return not case.scope or bool(earlier.scope and set(earlier.scope) <= set(case.scope))


def outlived_its_watch(case: Erasure) -> bool:
    """Whether a follow-up found no watch to go by, and may have renewed it with only its own terms."""
    return any(later.facts.get("leaves_earlier_open") for later in case.follow_ups.all())


def dismiss(case: Erasure, *, by: str) -> None:
    for plan in _open_plans().filter(subject=case.id):
        unfinished.dismiss(plan, by=by)
