"""From a decision to a running plan, by way of an admin where a step needs one."""

from collections.abc import Iterable

from django.db.models import QuerySet

from console import actors
from console.db.transactions import write_transaction
from console.erasure import states
from console.erasure.retention import Retention
from console.models import Erasure, Match, Role, Step
from console.plans import executor
from console.plans.draft import Draft, Invalid
from console.plans.step_runner import refusal

State = Erasure.State
Choice = Match.Choice

STALE = "This changed after you opened the page, so nothing was erased. Check it again."


def waiting_for_admin() -> QuerySet[Erasure]:
    return Erasure.objects.filter(state=State.APPROVAL)


def approve(case: Erasure, *, by: str) -> None:
    """Approves the case's waiting matches. Call it in the transaction that checked them."""
    if reason := refusal(by, Role.COMPLIANCE):
        raise Invalid(reason)
    waiting = Retention().unheld(case.matches.filter(approved=False))
    if actors.role_of(by) < Role.ADMIN and any(match.needs_admin for match in waiting):
        case.actor = by
        case.facts["admin_requests"] = case.facts.get("admin_requests", 0) + 1
        states.move(case, to=State.APPROVAL)
        states.log(case, by, "sent to an admin")
    else:
        _begin(case, by=by)


def approve_as_admin(case: Erasure, *, by: str, seen_request: int | None) -> None:
    """Does nothing if the case has been approved already."""
    if reason := refusal(by, Role.ADMIN):
        raise Invalid(reason)
    with write_transaction():
        case.refresh_from_db()
        if case.state not in (State.APPROVAL, State.PREVIEW):
            return
        if case.state == State.PREVIEW or case.facts["admin_requests"] != seen_request:
            raise Invalid(STALE)
        case.facts["officer"] = case.actor
        _begin(case, by=by)


def send_back(case: Erasure, *, by: str) -> None:
    """Takes a case that waits for an admin back to its preview, with the choices as they were."""
    with write_transaction():
        case.refresh_from_db()
        if states.move(case, to=State.PREVIEW, only_from=[State.APPROVAL]):
            states.log(case, by, "sent back")


def _begin(case: Erasure, *, by: str) -> None:
    waiting = list(case.matches.filter(approved=False))
    for match in waiting:
        if match.choice == Choice.OTHER:
            match.others = sorted({*match.others, *match.version_ids})
            match.save(update_fields=["others"])
    case.matches.update(approved=True)
    case.actor = by
    start_round(case, waiting)
    states.log(case, by, "approved")


def start_round(case: Erasure, todo: Iterable[Match]) -> None:
    """Makes a plan with one marker for each place. Its steps are worked out when its turn comes."""
    retention = Retention()
    stores = retention.unheld(case.matches.filter(memory_id=""))
    doomed = {match.store_id for match in stores if match.deletes_store}
    steps = [_marker(match) for match in retention.unheld(todo) if _has_work(match, doomed)]
    with write_transaction():
        plan = executor.propose(Draft("erase", steps, reference=case.reference), by=case.actor)
        case.plans.add(plan)
        executor.release(plan, by=case.actor)
        states.move(case, to=State.ERASING)


def _has_work(match: Match, doomed_stores: set[str]) -> bool:
    if match.choice == Choice.OTHER:
        return False
    if match.memory_id and match.store_id in doomed_stores:
        return False
    if match.choice == Choice.LEAVE:
        # An archived memory that stays still loses its earlier versions.
        return bool(match.memory_id) and match.archived and not match.others
    return True


def _marker(match: Match) -> Step:
    return Step(
        action=Step.Action.REPLAN,
        store_id=match.store_id,
        memory_id=match.memory_id,
        result_id=match.session_id,
    )
