"""What other features may use."""

from collections.abc import Iterable
from dataclasses import replace

from console.cleanup import mending, planners
from console.cleanup.choosing import MAX_DAYS, Criteria
from console.cleanup.facts import MOVE, PRUNE, ChoiceFacts
from console.models import Step
from console.plans.draft import Draft

__all__ = ["MAX_DAYS", "mending_links", "prune_across_stores"]


def mending_links(change: Step) -> Draft:
    """One memory's rename or deletion, with its links mended, as a plan that can be undone."""
    kind = PRUNE if change.action == Step.Action.DELETE else MOVE
    facts = ChoiceFacts(
        search=False, folder=False, older_than=None, duplicates="", incomplete=False, archived=0
    )
    return mending.with_mends(planners.draft_of(kind, [change], facts))


def prune_across_stores(
    *, older_than: int, among: Iterable[str] | None = None, holding: str = "", incomplete: bool = False
) -> Draft:
    """Deletes old memories in every store, or only those `among` some ids.

    `holding` labels the kind of finding that those were chosen for. `incomplete` says that there may be more.
    """
    criteria = Criteria(older_than=older_than, memory_ids=None if among is None else frozenset(among))
    draft = planners.chosen_action(criteria, PRUNE, to="", flatten=False)
    facts = {**draft.facts, "holding": holding, "incomplete": incomplete or draft.facts["incomplete"]}
    return replace(draft, facts=facts)
