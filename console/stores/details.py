"""A store's name, description and metadata, and merging two people's changes to them."""

from dataclasses import dataclass, field
from typing import Self

from console.models import Store
from console.text.merge import merge as merge_lines


@dataclass(frozen=True, repr=False)
class Details:
    name: str = ""
    description: str = ""
    metadata: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, store: Store) -> Self:
        return cls(store.name, store.description, dict(store.metadata))


@dataclass(frozen=True, repr=False)
class TheirChange:
    """One thing that someone else changed. A value of None is a metadata key that is not there."""

    label: str
    before: str | None
    after: str | None
    # The person changed it too, in a way that cannot be merged.
    clashes: bool
    key: str = ""


@dataclass(frozen=True)
class Merged:
    details: Details
    their_changes: list[TheirChange]


def merge(base: Details, mine: Details, theirs: Details) -> Merged:
    """Takes each side's changes since `base`. Where they clash, mine stand."""
    changes: list[TheirChange] = []

    def choose(label: str, was: str | None, ours: str | None, other: str | None, key: str = "") -> str | None:
        if other != was:
            changes.append(TheirChange(label, was, other, clashes=ours not in (was, other), key=key))
        return other if ours == was else ours

    name = choose("Name", base.name, mine.name, theirs.name)
    description = merge_lines(base.description, mine.description, theirs.description)
    if theirs.description != base.description:
        changes.append(TheirChange("Description", base.description, theirs.description, description is None))
    if description is None:
        description = mine.description
    metadata = {}
    for key in mine.metadata | theirs.metadata | base.metadata:
        value = choose(
            "Metadata", base.metadata.get(key), mine.metadata.get(key), theirs.metadata.get(key), key
        )
        if value is not None:
            metadata[key] = value
    return Merged(Details(name or "", description, metadata), changes)
