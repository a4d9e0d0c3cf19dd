"""Groups the changes that must go or stay together, and orders each group to add before it removes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from console.models import Step
from console.plans import groups
from console.thread_pool import batches
from console.undo import lines, rewording
from console.undo.changes import Action, Change
from console.undo.path_conflicts import parking_path


def steps(changes: Sequence[Change]) -> list[Step]:
    if len(changes) > 1:
        _link_moved_lines(changes)
    # Deletions that stand alone go first, as they make room in a full store.
    later = int(any(change.will(Action.DELETE) for change in changes))
    found = []
    for members in _connected(changes):
        first = members[0]
        if all(change.only_if_needed for change in members):
            continue
        if len(members) > 1:
            for step in _in_order(members):
                step.group = first.memory_id
                step.stage = later
                found.append(step)
        else:
            if first.target:
                first.step.stage = later
            found.append(first.step)
    groups.hold_together(found)
    return found


def _link_moved_lines(changes: Sequence[Change]) -> None:
    """Ties a change that takes a line out to one that puts it back elsewhere.

    One pair for each line is enough to keep a copy of it, so a heading that all files share ties only two.
    """
    takers: dict[int, Change] = {}
    homes: dict[int, Change] = {}
    # The lines that come back, other than in place of the same in other words.
    coming: dict[int, str] = {}
    likeliest_first = sorted(changes, key=lambda change: (not change.pending, change.only_if_needed))
    for change, taken, returned in _with_moving_lines(likeliest_first):
        for gist in taken:
            takers.setdefault(gist, change)
        for gist in returned:
            homes.setdefault(gist, change)
        coming |= _unlike(returned, taken)
    for gist in takers.keys() & homes.keys():
        takers[gist].line_homes.add(homes[gist].memory_id)
    sought = {gist: line for gist, line in coming.items() if gist not in takers}
    # The lines that leave can be very many, so they are kept only if there is something to look for.
    if sought:
        offered = {gist: line for gist, line in _leaving(likeliest_first) if gist not in homes}
        for old, reworded in rewording.pairs(sought, offered):
            if takers[reworded] is not homes[old]:
                takers[reworded].line_homes.add(homes[old].memory_id)
    _link_backups(changes, takers)


def _with_moving_lines(changes: Sequence[Change]) -> Iterator[tuple[Change, dict[int, str], dict[int, str]]]:
    for batch in batches(changes, 100):
        text_ids = [text_id for change in batch for edit in change.edits for text_id in edit]
        texts = lines.read([*text_ids, *(change.head_text_id for change in batch)])
        for change in batch:
            yield change, *_moving_lines(change, texts)


def _leaving(changes: Sequence[Change]) -> Iterator[tuple[int, str]]:
    """The lines that their own change does not just put in other words, each after its gist."""
    for _, taken, returned in _with_moving_lines(changes):
        yield from _unlike(taken, returned).items()


def _unlike(these: dict[int, str], those: dict[int, str]) -> dict[int, str]:
    alike = dict(rewording.pairs(these, those))
    return {gist: line for gist, line in these.items() if gist not in alike}


def _link_backups(changes: Sequence[Change], takers: dict[int, Change]) -> None:
    """Ties a file that the session made to a held one with the same lines, which it may have replaced."""
    for change in changes:
        if change.backup_text_id:
            text = lines.read([change.backup_text_id]).get(change.backup_text_id, "")
            for gist in takers.keys() & map(lines.gist, lines.count(text)):
                if any(before is None for _, before in takers[gist].edits):
                    takers[gist].companions.add(change.memory_id)


def _moving_lines(change: Change, texts: dict[int | None, str]) -> tuple[dict[int, str], dict[int, str]]:
    """By gist, the lines that a change would take out of its memory, and those that it would put back."""
    net = Counter[str]()
    for after, before in change.edits:
        net.update(lines.count(texts.get(before, "")))
        net.subtract(lines.count(texts.get(after, "")))
    taken = {lines.gist(line): line for line in -net & lines.count(texts.get(change.head_text_id, ""))}
    returned = {lines.gist(line): line for line in +net}
    for gist in taken.keys() & returned.keys():
        del taken[gist], returned[gist]
    return taken, returned


def _connected(changes: Sequence[Change]) -> Iterator[list[Change]]:
    places = {change.memory_id: place for place, change in enumerate(changes)}
    neighbours = defaultdict(set)
    for change in changes:
        for key in change.blockers | change.line_homes | change.companions:
            if key in places:
                neighbours[key].add(change.memory_id)
                neighbours[change.memory_id].add(key)
    seen = set()
    for change in changes:
        if change.memory_id in seen:
            continue
        members = {change.memory_id}
        newest = members
        while newest := {other for key in newest for other in neighbours[key]} - members:
            members |= newest
        seen |= members
        yield [changes[place] for place in sorted(places[key] for key in members)]


def _in_order(members: list[Change]) -> Iterator[Step]:
    if not all(change.pending for change in members):
        yield from (change.step for change in members)
        return
    waiting = {change.memory_id: change for change in members}
    in_place = set(waiting)
    while waiting:
        free = [change for change in waiting.values() if in_place.isdisjoint(change.blockers)]
        if not free:
            parked = _in_a_circle(waiting, in_place)
            in_place.remove(parked.memory_id)
            yield _parking(parked.step)
            continue
        safe = [change for change in free if waiting.keys().isdisjoint(change.line_homes)]
        # Lines that changed places, or a path that only a deletion frees, leave no safe order. One change
        # goes ahead, and is put back if the next fails.
        for change in safe or [min(free, key=lambda change: change.will(Action.DELETE))]:
            del waiting[change.memory_id]
            in_place.discard(change.memory_id)
            yield change.step


def _in_a_circle(waiting: dict[str, Change], in_place: set[str]) -> Change:
    key = next(iter(waiting))
    passed = set()
    while key not in passed:
        passed.add(key)
        key = min(waiting[key].blockers & in_place)
    return waiting[key]


def _parking(step: Step) -> Step:
    return Step(
        action=Action.UPDATE,
        store_id=step.store_id,
        memory_id=step.memory_id,
        base_id=step.base_id,
        path=parking_path(step.memory_id),
    )
