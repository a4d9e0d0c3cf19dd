"""A fresh preview of what a prune or a move left undone."""

from collections.abc import Iterator

from console.budget import Priority
from console.cleanup import mending, planners
from console.cleanup.choosing import Criteria, choose
from console.cleanup.facts import MOVE, PRUNE, ChoiceFacts
from console.cleanup.places import Places
from console.mirror import coverage, sync
from console.models import Memory, Plan, Step, Store, Version
from console.plans.draft import Draft, Invalid
from console.thread_pool import batches

FOLDER_FORGOTTEN = "The folder to move to is no longer kept. Start the move again, and dismiss this one."


def catch_up(plan: Plan) -> None:
    """Reads the plan's stores, as a preview from a stale copy would fail in the same way."""
    stores = Store.objects.filter(id__in=plan.steps.values("store_id"))
    if synced := [store.id for store in stores if store.synced]:
        for reason in sync.run(synced, priority=Priority.PAGE).failed.values():
            raise Invalid(f"A store could not be read, so nothing was planned. {reason}")


def prune_again(plan: Plan, facts: ChoiceFacts) -> Draft:
    catch_up(plan)
    store_id = facts.get("whole_store_id")
    if store_id and facts["incomplete"]:
        criteria = Criteria(
            store_id, folder="", older_than=facts["older_than"], duplicates=facts["duplicates"]
        )
        facts = {**facts, "incomplete": not coverage.of([store_id]).complete}
    else:
        criteria = _among_those_left(plan, facts)
    return _mending_again(plan, planners.draft_of(PRUNE, planners.deletions(criteria), facts))


def move_again(plan: Plan, facts: ChoiceFacts) -> Draft:
    catch_up(plan)
    targets = dict(mending.changes(plan).values_list("memory_id", "path"))
    places = Places()
    steps = []
    for row in choose(_among_those_left(plan, facts)):
        path = targets[row.memory_id]
        if path is None:
            raise Invalid(FOLDER_FORGOTTEN)
        steps.append(places.claim(planners.step_for(Step.Action.UPDATE, row, path=path), path))
    return _mending_again(plan, planners.draft_of(MOVE, steps, facts))


def _mending_again(plan: Plan, draft: Draft) -> Draft:
    """Also mends the links that the plan broke and could not mend."""
    if not plan.facts.get("mends"):
        return draft
    return mending.with_mends(draft, done=list(mending.changes(plan).filter(state=Step.State.DONE)))


def _among_those_left(plan: Plan, facts: ChoiceFacts) -> Criteria:
    memory_ids = frozenset(_still_chosen(plan, facts))
    return Criteria(older_than=facts["older_than"], duplicates=facts["duplicates"], memory_ids=memory_ids)


def _still_chosen(plan: Plan, facts: ChoiceFacts) -> Iterator[str]:
    """The folder and the search are not kept. So a memory counts only while what chose it is the same."""
    left = mending.changes(plan).filter(state__in=[Step.State.FAILED, Step.State.SKIPPED, Step.State.HELD])
    for base_ids in batches(left.values_list("base_id", flat=True)):
        bases = Version.objects.filter(id__in=base_ids).select_related("memory")
        yield from (base.memory_id for base in bases if _is_alike(base, base.memory, plan, facts))


def _is_alike(base: Version, now: Memory, plan: Plan, facts: ChoiceFacts) -> bool:
    by_text = facts["search"] or facts.get("holding")
    if by_text and now.sha != base.sha:
        return False
    return now.path == base.path or not (plan.kind == MOVE or by_text or facts["folder"])
