"""Takes a finished case up again with nothing to type: when its subject is back, or a hold is released."""

from collections.abc import Iterable

from django.db.models import QuerySet

from console.db.transactions import write_transaction
from console.erasure import cases, leftovers, states, watching
from console.erasure.results import Remaining, Result
from console.erasure.subject import Scan
from console.holds import services as holds
from console.models import Erasure
from console.plans.draft import Invalid
from console.watch import services as watch

RELEASED = "The legal hold has been released, so this can now be erased."
_AFTER_RELEASE = "system:holds"


def open_follow_up(case: Erasure, *, by: str = watch.ACTOR) -> Erasure:
    """If one is open already, it returns that. A new one's search gets its identifiers from the watch."""
    with write_transaction():
        family = watching.family(case)
        for member in family:
            if member.follows_id and member.receipt is None and member.state not in Erasure.ENDED:
                return member
        if not watching.is_active(case):
            raise Invalid("The watch has ended or lapsed, so the identifiers have to be given again.")
        latest = [member for member in family if member.receipt][-1]
        follow_up = cases.new_case(Erasure.Type(case.type), reference=case.reference, by=by, follows=latest)
        follow_up.scope = latest.scope
        follow_up.received_on = latest.received_on
        follow_up.due_on = latest.due_on
        follow_up.facts["to_recall"] = True
        cases.save_new([follow_up])
    return follow_up


def clear_warnings(case: Erasure, result: Result) -> None:
    """After a receipt or a check. A typed check may be about someone else, so it clears nothing."""
    recalled = "recalled" in case.facts
    if (
        result["problems"]
        or result["unread_stores"]
        or not all("holds" in each for each in result["remaining"])
    ):
        return
    if case.state == Erasure.State.CHECKING and not recalled:
        return
    first = watching.first_case(case)
    was_reappeared = watch.is_reappeared(first)
    watch.clear(first, recalled=recalled)
    if result["remaining"] or watch.is_reappeared(first) or not (recalled or was_reappeared):
        return
    for member in watching.family(case):
        if recalled and member.created_at <= case.created_at:
            # The watch knows only what was typed, so it cannot rule out a typing error.
            if not (member.facts.get("needs_confirming") or leftovers.outlived_its_watch(member)):
                leftovers.settle(member)
        elif member.actor == watch.ACTOR and member.state not in Erasure.ENDED:
            # Nobody has taken it up, and it has nothing left to do.
            cases.stop(member, by=watch.ACTOR)


def take_up_retained(reference: str) -> None:
    """Brings up every case that retained something under this hold, which is being released."""
    finished = Erasure.objects.filter(state__in=[Erasure.State.FINISHED, Erasure.State.CHECKING])
    for case in finished.filter(receipt__status="incomplete"):
        assert case.receipt
        if any(reference in item.get("holds", ()) for item in case.receipt["remaining"]):
            take_up_if_released(case)


def take_up_if_released(case: Erasure) -> None:
    """Puts the case back under unfinished work, even if it was dismissed, and opens a follow-up if it can."""
    assert case.receipt
    retained: list[Remaining] = [item for item in case.receipt["remaining"] if item.get("holds")]
    if not retained:
        return
    in_force = holds.references()
    freed = [item for item in retained if in_force.isdisjoint(item["holds"])]
    # A later case that covered as much has taken on what this one retained.
    is_taken_on = any(later.receipt and later.scope in ([], case.scope) for later in case.follow_ups.all())
    if not freed or is_taken_on:
        return
    leftovers.reopen(case, freed, RELEASED)
    case.facts["hold_released"] = True
    states.save_facts([case])
    if watching.is_active(case):
        open_follow_up(case, by=_AFTER_RELEASE)


def overtaken_by(later: Iterable[Erasure]) -> QuerySet[Erasure]:
    """The untouched follow-ups that a release opened for a case which one of these has since settled."""
    earlier_ids = [case.follows_id for case in later if case.follows_id]
    untouched = Erasure.objects.filter(follows__in=earlier_ids, actor=_AFTER_RELEASE, plans=None)
    return untouched.exclude(follows__in=leftovers.case_ids())


def is_needless(scan: Scan) -> bool:
    """Whether it was overtaken and finds nothing. The later case may have been given other identifiers."""
    if scan.case.actor != _AFTER_RELEASE or scan.places() or scan.unanswered():
        return False
    return overtaken_by([scan.case]).filter(id=scan.case.id).exists()
