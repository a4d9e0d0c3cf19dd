"""A case that cannot go on says why, lets go of the worker, and is taken up again by itself."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from console.db.transactions import write_transaction
from console.erasure import states
from console.mirror.sync import Outcome
from console.models import Erasure
from console.plans import outages

# While the rest of the API answers, trouble with a few stores is no outage.
_PATIENCE_WITH_STORES = timedelta(minutes=1)


def pause(case: Erasure, reason: str) -> None:
    """For what is no outage, and so has no time limit."""
    longest_pause = timedelta(seconds=settings.OUTAGE_PAUSE_SECONDS[1])
    _save(case, reason, since=None, resume_at=timezone.now() + longest_pause)


def for_outage(case: Erasure, reason: str) -> None:
    since = case.waiting_since or timezone.now()
    _save(case, reason, since=since, resume_at=outages.next_try(since))


def may_wait(case: Erasure) -> bool:
    is_command_preview = "flags" in case.facts and not case.facts["flags"].get("apply")
    stopped = case.stopped and case.state != Erasure.State.CHECKING
    return not stopped and not is_command_preview and outages.may_wait(case.waiting_since)


def held_by_outage(cases: Sequence[Erasure], reason: str) -> list[Erasure]:
    """Makes the cases wait, and returns those that cannot, which go on without what is missing."""
    going_on = []
    for case in cases:
        if may_wait(case):
            for_outage(case, reason)
        else:
            going_on.append(case)
    return going_on


def held_by_unread(cases: Sequence[Erasure], outcome: Outcome) -> list[Erasure]:
    """The same, for what a pass could not read through trouble that passes."""
    if not outcome.passing:
        return list(cases)
    reason = outcome.failed.get(min(outcome.passing), outcome.list_error)
    is_widespread = "" in outcome.passing or len(outcome.passing) > len(outcome.read)
    now = timezone.now()
    going_on = []
    for case in cases:
        if is_widespread:
            case.facts.pop("store_trouble_since", None)
            began = now
        else:
            began = datetime.fromisoformat(case.facts.setdefault("store_trouble_since", now.isoformat()))
        if now - began < _PATIENCE_WITH_STORES:
            going_on += held_by_outage([case], reason)
        else:
            going_on.append(case)
    states.save_facts(cases)
    return going_on


def _save(case: Erasure, reason: str, *, since: datetime | None, resume_at: datetime) -> None:
    with write_transaction():
        row = Erasure.objects.filter(id=case.id, state=case.state)
        row.update(waiting_reason=reason, waiting_since=since, resume_at=resume_at)
