"""Takes one session's writes out of one file."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from console.api.limits import CONTENT_BYTES
from console.mirror import histories, texts
from console.mirror.histories import Point
from console.models.fields import to_bytes
from console.plans import sources
from console.undo import lines
from console.undo.changes import Change, held, last_text_id, removal, rewrite
from console.undo.lineages import Lineage
from console.undo.path_conflicts import parking_path

OVERLAP = "Someone else changed the same lines, so the session's cannot be taken out cleanly."
OWN_REDACTED = "A version that the session wrote has been redacted, so what it changed is not known."
OWN_EXPIRED = "What the session wrote to this memory has expired."
GAP = "Versions since the session's first have expired, so it is not known who wrote what."
TOO_LONG = "With the session's changes taken out, the text would be too long for a memory."
NO_HOME = "The session moved or replaced text of this memory, which was deleted since. It needs a look."

_EMPTY = texts.sha256("")


class _Held(Exception):
    pass


@dataclass
class _Run:
    """Writes by the session with nobody else's between them. `before` is None if it made the file."""

    before: Point | None
    after: Point


def change(lineage: Lineage, own: Collection[int], rollbacks: Collection[str]) -> Change | None:
    """What is left to reverse of the versions at the places `own`.

    `rollbacks` are the ids of versions that brought the session's writes back after an earlier undo.
    """
    found: Change | None
    if deleted_by_others(lineage, own):
        found = Change(held(lineage.memory, NO_HOME).step, only_if_needed=True)
    else:
        try:
            found = _reverse(lineage, own, rollbacks)
        except _Held as why:
            found = held(lineage.memory, str(why))
    if found:
        _note_edits(found, lineage, own)
        if lineage.head:
            found.head_text_id = lineage.head.text_id
    return found


def deleted_by_others(lineage: Lineage, own: Collection[int]) -> bool:
    last = len(lineage.points) - 1
    own_deletion = last in own and lineage.points[last].operation == "deleted"
    return lineage.head is None and not own_deletion


def _stretches(lineage: Lineage, own: Collection[int]) -> Iterator[tuple[int, int]]:
    """The first and last place of each run, oldest first."""
    for is_own, group in groupby(range(len(lineage.points)), key=own.__contains__):
        if is_own:
            places = list(group)
            yield places[0], places[-1]


def _note_edits(change: Change, lineage: Lineage, own: Collection[int]) -> None:
    points = lineage.points
    change.edits = []
    for first, last in _stretches(lineage, own):
        if points[first].operation == "created":
            change.edits.append((points[last].text_id, None))
        elif before := last_text_id(points[:first]):
            change.edits.append((points[last].text_id, before))
        elif lineage.head:
            change.backup_text_id = points[first].text_id


def _run(lineage: Lineage, first: int, last: int) -> _Run:
    before = None
    if lineage.points[first].operation != "created":
        if doubt := lineage.doubt(first - 1):
            raise _Held(doubt)
        before = lineage.points[first - 1]
    if lineage.doubt(first) == histories.EXPIRED:
        raise _Held(GAP)
    if lineage.tied(last):
        raise _Held(histories.UNORDERED)
    return _Run(before, lineage.points[last])


def _reverse(lineage: Lineage, own: Collection[int], rollbacks: Collection[str]) -> Change | None:
    runs = [_run(lineage, first, last) for first, last in _stretches(lineage, own)]
    made_it = runs[0].before is None
    start = lineage.head
    earlier = runs
    if start is None or start == runs[-1].after:
        start = runs[-1].before
        earlier = runs[:-1]
    if start is None:
        return removal(lineage)
    text = _MergedText(start)
    if earlier:
        text = _without_session(lineage, own, rollbacks, start, earlier)
    if made_it and text.sha == _EMPTY:
        return removal(lineage)
    return rewrite(lineage, source_ids=text.source_ids, sha=text.sha, place=_place(lineage, start, earlier))


def _without_session(
    lineage: Lineage, own: Collection[int], rollbacks: Collection[str], start: Point, runs: list[_Run]
) -> "_MergedText":
    """The text of `start` with the runs taken out.

    A merge compares only the ends, so it cannot tell the session's line from an equal one that someone else
    wrote later. Following the lines through every version can.
    """
    authorship = lines.Authorship.of(lineage.points, own, rollbacks)
    text = _MergedText(start)
    try:
        for run in reversed(runs):
            text.apply(run.after, run.before)
        if not (authorship.taken_over and authorship.taken_over & authorship.disagreements(text.read())):
            return text
    except _Held as why:
        if str(why) != OVERLAP:
            raise
    with suppress(_Held):
        text = _others_alone(lineage, own, runs[0].before)
        if not authorship.disagreements(text.read()):
            return text
    if authorship.taken_over and authorship.nothing_left and lineage.head:
        return _MergedText(lineage.head)
    raise _Held(OVERLAP)


def _others_alone(lineage: Lineage, own: Collection[int], start: Point | None) -> "_MergedText":
    """Makes everyone else's writes again, one by one, on the text from before the session's first."""
    text = _MergedText(start)
    for place in range(min(own) + 1, len(lineage.points)):
        if place not in own:
            text.apply(lineage.points[place - 1], lineage.points[place])
    return text


def _place(lineage: Lineage, start: Point, runs: list[_Run]) -> Point:
    """The version whose path the memory goes back to. A path that someone else chose later stays."""
    place = start
    parked = parking_path(start.memory_id)
    if place.path == parked:
        place = next((p for p in reversed(lineage.points) if p.path and p.path != parked), start)
    for run in reversed(runs):
        if run.before and run.before.path != place.path:
            if run.after.path is None:
                raise _Held(OWN_REDACTED)
            if run.after.path == place.path:
                place = run.before
    return place


class _MergedText:
    """A text as a step will name it. Texts are read only where hashes do not settle it. None is no text."""

    source_ids: list[str]
    sha: str
    _merged: str | None

    def __init__(self, start: Point | None) -> None:
        self._go_to(start)

    def read(self) -> str:
        if self._merged is None:
            return _content(self._start)
        return self._merged

    def apply(self, old: Point, new: Point | None) -> None:
        """Makes the change from `old` to `new` within this text."""
        if _sha(new) in (self.sha, old.sha):
            return
        if old.sha is None:
            raise _Held(OWN_REDACTED)
        if new and old.sha == self.sha:
            self._go_to(new)
            return
        self._merged = sources.take_out(self.read(), [(_content(old), _content(new))])
        if self._merged is None:
            raise _Held(OVERLAP)
        if len(to_bytes(self._merged)) > CONTENT_BYTES:
            raise _Held(TOO_LONG)
        self.source_ids += [old.id, _id(new)]
        self.sha = texts.sha256(self._merged)

    def _go_to(self, point: Point | None) -> None:
        self._start = point
        self._merged = None
        self.source_ids = [_id(point)]
        self.sha = _sha(point)


def _id(point: Point | None) -> str:
    return point.id if point else sources.NOTHING


def _sha(point: Point | None) -> str:
    if point is None:
        return _EMPTY
    return point.sha or ""


def _content(point: Point | None) -> str:
    if point is None:
        return ""
    found = lines.read([point.text_id])
    if not found:
        raise _Held(sources.GONE)
    return found[point.text_id]
