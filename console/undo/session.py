"""Undoes what a session wrote, across stores."""

from collections.abc import Iterator

from django.db.models import Max

from console import budget
from console.mirror import sessions
from console.models import Attachment, Memory, Session, Version
from console.plans.draft import Draft, Invalid
from console.thread_pool import batches
from console.undo import copied_lines, revert_session
from console.undo.changes import Change, held, removal
from console.undo.drafting import Drafter, past_retention
from console.undo.earlier_undos import EarlierUndos
from console.undo.facts import UNDO_SESSION, SessionFacts
from console.undo.lineages import Lineage, Tracer

COPIED = "This memory was created from a deleted one that the session wrote to, so it needs a look."


def plan(session_id: str, drafter: Drafter) -> Draft:
    session, error = sessions.look_up(session_id, budget.get_client(drafter.priority))
    if stores_are_known(session):
        drafter.catch_up(store_ids(session))
    else:
        drafter.catch_up_all(store_ids(session))
    undo = SessionUndo(session_id)
    if not undo.memory_ids and not session.created_at and drafter.outcome.complete:
        raise error or Invalid("There is no session with this id, and no version that it wrote.")
    steps = drafter.steps(undo.changes)
    began = session.created_at or undo.first_write
    changing = {key for step in steps for key in undo.covered.get(step.memory_id, [step.memory_id])}
    facts: SessionFacts = {
        **drafter.facts,
        "session_id": session_id,
        "can_write": sessions.can_write(session),
        "running": session.status in sessions.ACTIVE,
        "status_unknown": error is not None,
        "past_retention": began is not None and past_retention(began),
        "settled": len(set(undo.memory_ids) - changing),
    }
    return Draft(UNDO_SESSION, steps, facts=facts, subject=session_id)


def stores_are_known(session: Session) -> bool:
    return bool(session.created_at) and Attachment.objects.filter(session_id=session.id).exists()


def store_ids(session: Session) -> set[str]:
    """The stores that the session is known to have written to, or to be able to."""
    written = sessions.writes(session.id).values_list("store_id", flat=True).distinct()
    return {*written, *sessions.writable_stores(session)}


class SessionUndo:
    """Works out from the mirror what is left to undo."""

    def __init__(self, session_id: str) -> None:
        self._session_id = session_id
        self._earlier = EarlierUndos(session_id)
        written = sessions.writes(session_id).values_list("memory_id").annotate(last=Max("created_at"))
        # The last written first.
        self.memory_ids = [memory_id for memory_id, _ in written.order_by("-last", "memory_id")]
        self._first_writes = sessions.first_writes(session_id)
        self.first_write = min(self._first_writes.values(), default=None)
        # For each memory with a lineage, the ids of all the memories in it.
        self.covered: dict[str, set[str]] = {}

    def changes(self) -> list[Change]:
        if self.first_write is None:
            return []
        tracer = Tracer(self._session_id, self.first_write, self._earlier.brought_back, self._earlier.removed)
        found: dict[str, Change] = {}
        copies: list[Memory] = []
        traceless = set(self.memory_ids)
        for lineage in tracer.lineages(self.memory_ids):
            traceless -= lineage.written_by(self._session_id)
            found |= {change.memory_id: change for change in self._changes_to(lineage, copies)}
        followed = {memory_id for members in self.covered.values() for memory_id in members}
        for copy in copies:
            if copy.id not in followed:
                found.setdefault(copy.id, held(copy, COPIED))
        for batch in batches(sorted(traceless)):
            for memory in Memory.objects.filter(id__in=batch, deleted_at=None):
                found.setdefault(memory.id, held(memory, revert_session.OWN_EXPIRED))
        for memory in copied_lines.holders(self._session_id, self._first_writes, self.covered):
            found.setdefault(memory.id, held(memory, copied_lines.COPIED_LINE))
        ranks = {memory_id: rank for rank, memory_id in enumerate(self.memory_ids)}
        return sorted(found.values(), key=lambda change: ranks.get(change.memory_id, len(ranks)))

    def _changes_to(self, lineage: Lineage, copies: list[Memory]) -> Iterator[Change]:
        """Adds to `copies` the memories that may carry on a deleted one."""
        own = [place for place, point in enumerate(lineage.points) if point.actor_id == self._session_id]
        if not own:
            return
        self.covered[lineage.memory.id] = {point.memory_id for point in lineage.points}
        progress = self._earlier.progress(lineage, own[0])
        change = None
        if left := {place for place in own if place > progress.undone_until}:
            change = revert_session.change(lineage, left, progress.rollbacks)
            if lineage.made_again or revert_session.deleted_by_others(lineage, left):
                copies += self._copies(lineage, min(left))
        # What an undo deleted had nothing of anyone else's in it.
        if change and not (change.only_if_needed and lineage.memory.id in self._earlier.removed):
            if lineage.uncertain and change.pending:
                change.hold(COPIED)
            if lineage.stands_in_for and not change.only_if_needed:
                change.companions.add(lineage.stands_in_for)
            yield change
        yield from _backup_removals(lineage, changing=change is not None)

    def _copies(self, lineage: Lineage, first: int) -> list[Memory]:
        """A deleted memory that is brought back at another path has a history without the session."""
        earlier = {point.text_id for point in lineage.points[:first]}
        touched = {point.text_id for point in lineage.points[first:] if point.text_id} - earlier
        starts = Version.objects.filter(text_id__in=touched, size__gt=0).exclude(actor_id=self._session_id)
        after = lineage.points[first].created_at
        if lineage.memory.id in self._earlier.removed:
            # What had the same text before an undo deleted it, such as a template, did not take its place.
            after = lineage.points[-1].created_at
        return [
            version.memory
            for version in starts.select_related("memory")
            if (version.operation, version.store_id) == ("created", lineage.memory.store_id)
            and version.created_at > after
            and not version.memory.deleted_at
            and version.memory_id not in self._earlier.brought_back
        ]


def _backup_removals(lineage: Lineage, *, changing: bool) -> Iterator[Change]:
    """A backup goes only once the file at its old path has its lines."""
    for change in filter(None, map(removal, lineage.backups)):
        change.edits = []
        if changing:
            change.line_homes.add(lineage.memory.id)
        elif lineage.head:
            change.step.keeper_id = lineage.head.id
        yield change
