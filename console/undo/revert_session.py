"""Takes one session's writes out of one memory."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import groupby

from console.api.limits import CONTENT_BYTES
from console.mirror import histories, texts
from console.mirror.histories import History, Point
from console.models import Text
from console.models.fields import to_bytes
from console.plans import sources
from console.undo.changes import Change, held, removal, rewrite
from console.undo.path_conflicts import parking_path

OVERLAP = "Someone else changed the same lines, so the session's cannot be taken out cleanly."
OWN_REDACTED = "A version that the session wrote has been redacted, so what it changed is not known."
OWN_EXPIRED = "What the session wrote to this memory has expired."
GAP = "Versions since the session's first have expired, so it is not known who wrote what."
TOO_LONG = "With the session's changes taken out, the text would be too long for a memory."

_EMPTY = texts.sha256("")


class _Held(Exception):
    pass


@dataclass
class _Run:
    """Writes by the session with nobody else's between them. `before` is None if it made the memory."""

    before: Point | None
    after: Point


def change(history: History, own: Collection[int]) -> Change | None:
    """`own` has the places in the history of the versions to reverse. None if nothing is left to reverse."""
    last = len(history.points) - 1
    if not own or (
        history.memory.deleted_at and (last not in own or history.points[last].operation != "deleted")
    ):
        return None
    try:
        return _reverse(history, _runs(history, own))
    except _Held as why:
        return held(history.memory, str(why))


def _runs(history: History, own: Collection[int]) -> list[_Run]:
    """Newest first."""
    runs = []
    for is_own, group in groupby(range(len(history.points)), key=own.__contains__):
        if is_own:
            places = list(group)
            runs.append(_run(history, places[0], places[-1]))
    return runs[::-1]


def _run(history: History, first: int, last: int) -> _Run:
    created = history.points[first].operation == "created"
    if not created and (doubt := history.doubt(first - 1)):
        raise _Held(doubt)
    if history.doubt(first) == histories.EXPIRED:
        raise _Held(GAP)
    if history.tied(last):
        raise _Held(histories.UNORDERED)
    return _Run(None if created else history.points[first - 1], history.points[last])


def _reverse(history: History, runs: list[_Run]) -> Change | None:
    start = history.head
    if start is None or start == runs[0].after:
        start, runs = runs[0].before, runs[1:]
        if start is None:
            return removal(history)
    text = _Unpicked(start)
    for run in runs:
        text.take_out(run)
    if runs and runs[-1].before is None and text.sha == _EMPTY:
        return removal(history)
    return rewrite(history, source_ids=text.source_ids, sha=text.sha, place=_place(history, start, runs))


def _place(history: History, start: Point, runs: list[_Run]) -> Point:
    """The version whose path the memory goes back to. A path that someone else chose later stays."""
    place, parked = start, parking_path(start.memory_id)
    if place.path == parked:
        place = next((p for p in reversed(history.points) if p.path and p.path != parked), start)
    for run in runs:
        if run.before and run.before.path != place.path:
            if run.after.path is None:
                raise _Held(OWN_REDACTED)
            if run.after.path == place.path:
                place = run.before
    return place


class _Unpicked:
    """A text as a step will name it. Texts are read only where hashes do not settle it."""

    def __init__(self, start: Point) -> None:
        self._go_to(start)

    def _go_to(self, point: Point) -> None:
        self._start, self.source_ids, self.sha = point, [point.id], point.sha or ""
        self._merged: str | None = None

    def take_out(self, run: _Run) -> None:
        before, after = run.before, run.after
        if (before.sha if before else _EMPTY) in (self.sha, after.sha):
            return
        if after.sha is None:
            raise _Held(OWN_REDACTED)
        if before and after.sha == self.sha:
            self._go_to(before)
        else:
            self._merge(after, before)

    def _merge(self, after: Point, before: Point | None) -> None:
        text = _content(self._start) if self._merged is None else self._merged
        self._merged = sources.take_out(text, [(_content(after), _content(before) if before else "")])
        if self._merged is None:
            raise _Held(OVERLAP)
        if len(to_bytes(self._merged)) > CONTENT_BYTES:
            raise _Held(TOO_LONG)
        self.source_ids += [after.id, before.id if before else sources.NOTHING]
        self.sha = texts.sha256(self._merged)


def _content(point: Point) -> str:
    found = Text.objects.filter(id=point.text_id or 0).values_list("content", flat=True).first()
    if found is None:
        raise _Held(sources.GONE)
    return str(found)
