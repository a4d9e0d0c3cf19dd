"""The rules for changing a store, and what other features may use."""

from console.models import Store
from console.plans.draft import Draft
from console.stores import details, planners
from console.stores.details import Details, Merged
from console.stores.planners import Fields, changes

__all__ = ["ChangedMeanwhile", "Fields", "changes", "plan_edit"]


class ChangedMeanwhile(Exception):
    """Someone else changed the store, so the person must see the merged details before they are saved."""

    def __init__(self, merged: Merged) -> None:
        super().__init__()
        self.merged = merged


def plan_edit(store: Store, *, base: Details, mine: Details) -> Draft:
    """Plans the change from `base` to `mine`. Raises `ChangedMeanwhile` if the store has left `base`."""
    theirs = Details.of(store)
    if theirs != base:
        raise ChangedMeanwhile(details.merge(base, mine, theirs))
    return planners.update(store, mine)
