"""Takes a replacement out of each memory again, and keeps what was written since."""

from datetime import datetime
from typing import TypedDict

from django.db.models import QuerySet
from django.utils import timezone

from console.api.client import Reader
from console.api.limits import CONTENT_BYTES
from console.mirror import live
from console.mirror.purge import TRASH_KEEPS
from console.models import Leftover, Memory, Plan, Step, Version
from console.models.fields import to_bytes
from console.plans import heads, sources
from console.plans.draft import Draft, Invalid
from console.replace import finishing, steps

KIND = "undo_replace"
_OVERLAP = "A line that was replaced has been changed again since. Edit the memory instead."


class Facts(TypedDict):
    undoes: str


def deadline(plan: Plan) -> datetime | None:
    """Until when the plan can be undone, if it still can."""
    if plan.kind != steps.KIND or plan.ended_at is None:
        return None
    until = plan.ended_at + TRASH_KEEPS
    if until < timezone.now() or not _not_undone(plan).exists():
        return None
    return until


def undo(plan: Plan) -> Draft:
    if not deadline(plan):
        raise Invalid(f"A replacement can be undone once, within {TRASH_KEEPS.days} days of its end.")
    return rest(plan)


def rest(plan: Plan) -> Draft:
    """The undo of whatever no earlier one has dealt with."""
    planned = []
    for done in _not_undone(plan).order_by("id"):
        head = _head(done.memory_id)
        if head and (step := _reversal(head, [done.result_version_id, done.base_id])):
            planned.append(step)
    if planned:
        planned.append(steps.closing_check({}))
    return Draft(KIND, planned, plan.store_id, facts=Facts(undoes=plan.id))


def _not_undone(plan: Plan) -> QuerySet[Step]:
    undos = Plan.objects.filter(kind=KIND, facts__undoes=plan.id)
    undone = Step.objects.filter(plan__in=undos, state=Step.State.DONE).values("memory_id")
    return plan.steps.filter(action=Step.Action.UPDATE, state=Step.State.DONE).exclude(memory_id__in=undone)


def _head(memory_id: str) -> Version | None:
    memory = Memory.objects.select_related("head__text", "head__store").filter(id=memory_id, deleted_at=None)
    return next((found.head for found in memory), None)


def _reversal(head: Version, change: list[str]) -> Step | None:
    """`change` is the versions after and before the replacement. None if the head no longer has it."""
    step = steps.update_of(head)
    step.source_ids += change
    versions = steps.with_texts(step.source_ids)
    if not versions.keys() >= set(step.source_ids):
        return steps.mark(step, Step.State.HELD, "source", sources.GONE)
    text = sources.resolve(step, versions).content
    if text == head.content:
        return None
    if text is None:
        return steps.mark(step, Step.State.HELD, "overlap", _OVERLAP)
    if len(to_bytes(text)) > CONTENT_BYTES:
        return steps.mark(step, Step.State.HELD, "size", steps.TOO_LARGE)
    # Going back to exactly what there was does no harm, even if that did not parse.
    if head.id != change[0] or head.store.archived_at:
        steps.hold_if_harmful(step, head, text)
    return step


class Replanner:
    def __init__(self, plan: Plan, api: Reader) -> None:
        self._plan = plan
        self._api = api

    def next_steps(self) -> list[Step]:
        return finishing.after_conflicts(self._plan, self._api, _rebase)


def _rebase(step: Step, head: Version) -> Step | None:
    return _reversal(head, step.source_ids[1:])


def leftovers(plan: Plan, api: Reader) -> list[Leftover]:
    """The memories that were written to after their undo, in a way that brought the replacement back."""
    done = {step.memory_id: step for step in steps.updates(plan) if step.state == Step.State.DONE}
    found = []
    for leftover in heads.writes_that_no_longer_stand(plan, api):
        live.fetch_texts(Version.objects.filter(Version.CURRENT, memory_id=leftover.memory_id), api)
        head = _head(leftover.memory_id)
        if head and _rebase(done[leftover.memory_id], head):
            found.append(leftover)
    return found
