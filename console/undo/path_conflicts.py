"""Orders one store's changes so that each path is free before it is taken."""

from console.mirror import tree
from console.models import Step
from console.undo.changes import Action, Change

TAKEN = "Another memory has the path to go back to, or a path that runs through or above it."
STANDS_IN = "The memory that was at this path cannot be brought back, so deleting this one would leave none."

Blockers = dict[str, set[str]]


def parking_path(memory_id: str) -> str:
    """Where a memory waits while it swaps paths with another."""
    return f"/{memory_id}.moving"


def arrange(store_id: str, changes: list[Change]) -> list[Step]:
    """Where two changes want one path, the first gets it."""
    if not any(change.target for change in changes):
        return [change.step for change in changes]
    live = list(tree.live(store_id).values_list("id", "path", "sha"))
    changes = _without_round_trips(changes, {(path, sha): key for key, path, sha in live})
    now = tree.Occupied((key, path) for key, path, _ in live)
    moves = {change.step.memory_id: change for change in changes if change.pending and change.target}
    blockers = {key: now.in_the_way_of(change.target) - {key} for key, change in moves.items()}
    deleted = {c.step.memory_id for c in changes if c.pending and c.step.action == Action.DELETE}
    _hold_blocked(moves, blockers, deleted)
    _hold_rivals(moves)
    _hold_blocked(moves, blockers, deleted)
    _hold_replacements(changes, now, in_the_way={key for mover in moves for key in blockers[mover]})
    parking = _stage(moves, blockers, first=int(bool(deleted)))
    return [*parking, *(change.step for change in changes)]


def _without_round_trips(
    changes: list[Change], live: dict[tuple[str | None, str | None], str]
) -> list[Change]:
    """A memory that was created again has a new id. It is neither deleted nor created once more."""
    updated = {c.step.memory_id for c in changes if c.pending and c.step.action == Action.UPDATE}
    needless = set()
    for change in changes:
        twin = live.get((change.target, change.sha))
        if change.pending and change.step.action == Action.CREATE and twin and twin not in updated:
            needless |= {change.step.memory_id, twin}
    return [change for change in changes if not (change.pending and change.step.memory_id in needless)]


def _hold_blocked(moves: dict[str, Change], blockers: Blockers, deleted: set[str]) -> None:
    """A memory that is held back stays where it is, and so can block the next."""
    while stuck := [key for key in moves if any(b not in moves and b not in deleted for b in blockers[key])]:
        for key in stuck:
            moves.pop(key).hold(TAKEN)


def _hold_rivals(moves: dict[str, Change]) -> None:
    claimed = tree.Occupied()
    for key, change in list(moves.items()):
        if claimed.in_the_way_of(change.target):
            moves.pop(key).hold(TAKEN)
        else:
            claimed.add(key, change.target)


def _hold_replacements(changes: list[Change], now: tree.Occupied, *, in_the_way: set[str]) -> None:
    """Keeps a memory that took the place of one that is held back, unless another needs its path."""
    lost = [c.target for c in changes if c.target and not c.pending and c.step.action == Action.CREATE]
    kept = {key for path in lost for key in now.in_the_way_of(path)} - in_the_way
    for change in changes:
        if change.pending and change.step.action == Action.DELETE and change.step.memory_id in kept:
            change.hold(STANDS_IN)


def _stage(moves: dict[str, Change], blockers: Blockers, *, first: int) -> list[Step]:
    """Puts each move after those in its way. Returns the extra renames that break circles."""
    waiting, stage = {key: change.step for key, change in moves.items()}, first
    while ready := [key for key in waiting if waiting.keys().isdisjoint(blockers[key])]:
        for key in ready:
            waiting.pop(key).stage = stage
        stage += 1
    in_the_way = {blocker for key in waiting for blocker in blockers[key]}
    for step in waiting.values():
        step.stage = stage + 1
    return [_parked(step, stage) for key, step in waiting.items() if key in in_the_way]


def _parked(step: Step, stage: int) -> Step:
    return Step(
        action=Action.UPDATE,
        stage=stage,
        store_id=step.store_id,
        memory_id=step.memory_id,
        base_id=step.base_id,
        path=parking_path(step.memory_id),
    )
