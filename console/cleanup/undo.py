"""Plans the reverse of a prune or a move, from the versions that the trash keeps."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from console.cleanup import mending
from console.cleanup.facts import MOVE, PRUNE, UNDO, UndoFacts
from console.cleanup.places import Places
from console.links import services as links
from console.mirror.purge import TRASH_KEEPS
from console.models import Memory, Plan, Step, Version
from console.plans.actions.base import CONFLICT
from console.plans.draft import Draft, Invalid
from console.plans.steps import hold
from console.thread_pool import batches

_ERASED = "It has been redacted or erased since, so it cannot be brought back."
# After a lost reply the write may have been made, and the memory's state then says if it was.
_MAYBE_DONE = (Q(state=Step.State.DONE) | Q(code="unknown")) & Q(puts_back=None)


def deadline(plan: Plan) -> datetime | None:
    """Until when the plan can be undone, if it still can."""
    if plan.kind not in (PRUNE, MOVE) or not plan.ended_at:
        return None
    until = plan.ended_at + TRASH_KEEPS
    if until < timezone.now() or not (_left(plan).exists() or _mends_left(plan).exists()):
        return None
    return until


def recent(store_id: str) -> QuerySet[Plan]:
    """The store's prunes and moves that are running or within Undo's reach, each with its `done` count."""
    steps = Step.objects.filter(_MAYBE_DONE, plan=OuterRef("id"), store_id=store_id).exclude(
        stage=links.STAGE
    )
    done = steps.values("plan").annotate(count=Count("*")).values("count")
    plans = Plan.objects.filter(
        Q(state=Plan.State.APPROVED) | Q(ended_at__gt=timezone.now() - TRASH_KEEPS),
        Exists(steps),
        kind__in=[PRUNE, MOVE],
        store_id__in=[store_id, ""],
    )
    return plans.annotate(done=Subquery(done)).order_by("-created_at")


def undo(plan: Plan) -> Draft:
    if not deadline(plan):
        raise Invalid(f"A prune or a move can be undone once, within {TRASH_KEEPS.days} days of its end.")
    steps = _steps(plan)
    if not steps:
        raise Invalid("There is nothing to undo, as this plan changed nothing that is still here.")
    return _draft(plan, steps)


def undo_again(plan: Plan) -> Draft:
    """What an earlier undo of the plan left, which may be nothing."""
    if not deadline(plan):
        return _draft(plan, [])
    return _draft(plan, _steps(plan))


def _draft(plan: Plan, steps: list[Step]) -> Draft:
    facts: UndoFacts = {"undoes": plan.id, "moved": plan.kind == MOVE}
    return Draft(UNDO, steps, plan.store_id, facts=facts, subject=f"undo:{plan.id}")


def _left(plan: Plan) -> QuerySet[Step]:
    """What one Undo brought back stays out of the next, even if it has since been deleted or erased."""
    undone = _undone(plan).exclude(stage=links.STAGE).values("memory_id")
    return mending.changes(plan).filter(_MAYBE_DONE).exclude(memory_id__in=undone)


def _mends_left(plan: Plan) -> QuerySet[Step]:
    undone = _undone(plan).filter(stage=links.STAGE).values("memory_id")
    return mending.mends(plan).filter(state=Step.State.DONE).exclude(memory_id__in=undone)


def _undone(plan: Plan) -> QuerySet[Step]:
    undos = Plan.objects.filter(kind=UNDO, facts__undoes=plan.id)
    return Step.objects.filter(plan__in=undos, state=Step.State.DONE)


def _steps(plan: Plan) -> list[Step]:
    """Mended links get their exact text back. After a move they can also just follow their memories again."""
    steps = list(_reversals(plan))
    if not plan.facts.get("mends"):
        return steps
    exact = {step.memory_id: step for step in links.reversals(_mends_left(plan).order_by("id"))}
    if plan.kind == PRUNE:
        return [*steps, *exact.values()]
    following = {step.memory_id: step for step in links.mends_for(steps)}
    if any(step.state == Step.State.HELD for step in steps):
        # The old text would break the links to those that stay where they are.
        return [*steps, *following.values()]
    possible = {key: step for key, step in exact.items() if step.state == Step.State.PENDING}
    return [*steps, *(exact | following | possible).values()]


def _reversals(plan: Plan) -> Iterator[Step]:
    places = Places()
    rows = _left(plan).order_by("id")
    for batch in batches(rows.values_list("store_id", "memory_id", "base_id", "result_version_id")):
        versions = Version.objects.filter(id__in={key for row in batch for key in row[2:]})
        paths = dict(versions.values_list("id", "path"))
        live = Memory.objects.filter(id__in=[row[1] for row in batch], deleted_at=None)
        heads = {key: rest for key, *rest in live.values_list("id", "head_id", "path")}
        for store_id, memory_id, before, after in batch:
            step = Step(store_id=store_id, memory_id=memory_id, path_source_id=before)
            head_id, path_now = heads.get(memory_id, ("", None))
            if plan.kind == MOVE:
                step.action = Step.Action.UPDATE
                step.base_id = head_id or ""
            else:
                step.action = Step.Action.CREATE
                step.source_ids = [before]
            path = paths.get(before)
            if not path:
                yield hold(step, "source", _ERASED)
            elif path_now == path or (head_id and plan.kind == PRUNE):
                continue
            elif plan.kind == MOVE and (not head_id or path_now != paths.get(after, path_now)):
                yield hold(step, CONFLICT, "It has been deleted, redacted or moved again since.")
            else:
                yield places.claim(step, path)
