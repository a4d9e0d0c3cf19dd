"""Finds which of one store's changes wait for another to free a path, and holds back those that cannot."""

from console.mirror import tree
from console.undo.changes import Action, Change

TAKEN = "Another memory has the path to go back to, or a path that runs through or above it."
STANDS_IN = "The memory that was at this path cannot be brought back, so deleting this one would leave none."


def parking_path(memory_id: str) -> str:
    """Where a memory waits while it swaps paths with another."""
    return f"/{memory_id}.moving"


def settle(store_id: str, changes: list[Change]) -> list[Change]:
    """Returns the changes that are needed. Where two want one path, the first gets it."""
    if not any(change.target for change in changes):
        return changes
    live = list(tree.live(store_id).values_list("id", "path", "sha"))
    changes = _without_round_trips(changes, {(path, sha): key for key, path, sha in live})
    now = tree.Occupied((key, path) for key, path, _ in live)
    moves = {change.memory_id: change for change in changes if change.pending and change.target}
    for key, change in moves.items():
        change.blockers = now.in_the_way_of(change.target) - {key}
    deleted = {change.memory_id for change in changes if change.will(Action.DELETE)}
    _hold_blocked(moves, deleted)
    _hold_rivals(moves)
    _hold_blocked(moves, deleted)
    _hold_replacements(changes, now, in_the_way={key for move in moves.values() for key in move.blockers})
    return changes


def _without_round_trips(
    changes: list[Change], live: dict[tuple[str | None, str | None], str]
) -> list[Change]:
    """A memory that was created again has a new id. It is neither deleted nor created once more."""
    updated = {change.memory_id for change in changes if change.will(Action.UPDATE)}
    needless = set()
    for change in changes:
        twin = live.get((change.target, change.sha))
        if change.will(Action.CREATE) and twin and twin not in updated:
            needless |= {change.memory_id, twin}
    return [change for change in changes if not (change.pending and change.memory_id in needless)]


def _hold_blocked(moves: dict[str, Change], deleted: set[str]) -> None:
    """A memory that is held back stays where it is, and so can block the next."""
    while True:
        leaving = deleted | moves.keys()
        stuck = [key for key, move in moves.items() if not move.blockers <= leaving]
        if not stuck:
            return
        for key in stuck:
            _hold(moves.pop(key))


def _hold_rivals(moves: dict[str, Change]) -> None:
    claimed = tree.Occupied()
    for key, change in list(moves.items()):
        if not claimed.claim(key, [change.target]):
            _hold(moves.pop(key))


def _hold(move: Change) -> None:
    move.hold(TAKEN)
    move.blockers = set()


def _hold_replacements(changes: list[Change], now: tree.Occupied, *, in_the_way: set[str]) -> None:
    """Keeps a memory that took the place of one that is held back, unless another needs its path."""
    lost = [c.target for c in changes if c.target and not c.pending and c.step.action == Action.CREATE]
    kept = {key for path in lost for key in now.in_the_way_of(path)} - in_the_way
    for change in changes:
        if change.will(Action.DELETE) and change.memory_id in kept:
            change.hold(STANDS_IN)
