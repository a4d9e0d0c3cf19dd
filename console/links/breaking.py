"""Which links a plan's moves and deletions would break."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from console.budget import Priority
from console.links import index
from console.mirror import sync
from console.models import Step, Store, Version
from console.text.links import Target
from console.thread_pool import batches

# More would hold a preview up. A plan that mends links reads all of its stores at its end.
_MOST_STORES_CAUGHT_UP = 20

# New paths by memory id. None is a deletion.
Changes = dict[str, str | None]


class Break(NamedTuple):
    """A link in the memory at `path`, and the memory that it is meant to lead to."""

    path: str
    number: int
    store_id: str
    memory_id: str
    version_id: str
    target: Target
    meant_id: str
    meant_is_deleted: bool


@dataclass(frozen=True)
class Breakage:
    links: list[Break] = field(default_factory=list)
    # How many memories could not be looked at, as they have not been copied or read yet.
    unread: int = 0

    @property
    def memory_count(self) -> int:
        return len({link.memory_id for link in self.links})


def changes_of(steps: Iterable[Step]) -> dict[str, Changes]:
    """What the steps that have yet to run would do, by store."""
    found: dict[str, Changes] = defaultdict(dict)
    waiting = [step for step in steps if step.state in (Step.State.PENDING, Step.State.SENT)]
    paths = _paths_of({step.path_source_id for step in waiting} - {""})
    for step in waiting:
        path = step.path or paths.get(step.path_source_id)
        if step.action == Step.Action.DELETE:
            found[step.store_id][step.memory_id] = None
        elif step.action == Step.Action.UPDATE and path:
            found[step.store_id][step.memory_id] = path
    return found


def catch_up(steps: Iterable[Step], *, glance: bool = False) -> None:
    """Reads the latest writes to the stores where the steps move or delete, as they may have added links."""
    # A first sync is the worker's job.
    stores = [store for store in Store.objects.filter(id__in=list(changes_of(steps))) if store.synced]
    if 0 < len(stores) <= _MOST_STORES_CAUGHT_UP:
        sync.stores(stores, full=False, priority=Priority.PAGE, glance=glance)


def breakage(steps: Iterable[Step], *, done: Iterable[Step] = (), most: int | None = None) -> Breakage:
    """`done` are an earlier plan's moves and deletions, whose links count too while they lead nowhere.

    With `most`, it reads the links of only so many changed memories first.
    """
    planned = changes_of(steps)
    earlier = _paths_before(list(done))
    found: list[Break] = []
    unread = 0
    for store_id in {*planned, *earlier}:
        unread += index.refresh(store_id, most=most)
        found += _in_store(store_id, planned[store_id], earlier[store_id])
    return Breakage(sorted(found), unread)


def _in_store(store_id: str, planned: Changes, earlier: Changes) -> Iterator[Break]:
    rows = _at_risk(store_id, planned, earlier)
    if not rows:
        return
    now = index.directory(store_id)
    before = now.changed(earlier)
    after = now.changed(planned)
    for row in rows:
        source = row.memory_id
        if source not in now.paths or source not in after.paths:
            continue
        meant = now.resolve(now.paths[source], row.target) or before.resolve(before.paths[source], row.target)
        if meant and after.resolve(after.paths[source], row.target) != meant:
            yield Break(
                path=now.paths[source],
                number=row.number,
                store_id=store_id,
                memory_id=source,
                version_id=row.version_id,
                target=row.target,
                meant_id=meant,
                meant_is_deleted=meant not in after.paths,
            )


def _at_risk(store_id: str, planned: Changes, earlier: Changes) -> set[index.Row]:
    """The links that could lead to a changed memory, and those in a moved one."""
    changed = {*planned, *earlier}
    now = index.directory_of(changed)
    after = now.changed(planned)
    states = (now.changed(earlier), now, after)
    keys = {key for state in states for each in changed for key in state.keys_of(each)}
    return {*index.rows_with_keys(store_id, keys), *index.rows_in(after.paths)}


def _paths_before(done: list[Step]) -> dict[str, Changes]:
    found: dict[str, Changes] = defaultdict(dict)
    paths = _paths_of({step.base_id for step in done})
    for step in done:
        if path := paths.get(step.base_id):
            found[step.store_id][step.memory_id] = path
    return found


def _paths_of(version_ids: set[str]) -> dict[str, str | None]:
    paths: dict[str, str | None] = {}
    for batch in batches(version_ids):
        paths.update(Version.objects.filter(id__in=batch).values_list("id", "path"))
    return paths
