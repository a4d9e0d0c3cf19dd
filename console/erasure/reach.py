"""The copies that an erasure cannot reach: exports, and the transcripts of sessions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache

from django.db.models import Q, QuerySet
from django.utils import timezone

from console import actors, budget
from console.api import records
from console.api.errors import ApiError, Passing
from console.api.limits import RETENTION_DAYS
from console.budget import Priority
from console.erasure.results import Export, Transcripts, stamp
from console.mirror import sessions
from console.models import AuditEvent, Erasure, HeldPlace, Match, Memory, Session, Step, Store, Version
from console.thread_pool import batches, parallel

UNFINISHED_EXPORT = "unfinished export"
LIST_OF_CHANGES = "list of changes"


def writers(version_ids: Iterable[str]) -> list[str]:
    """The sessions that wrote these versions."""
    found: set[str] = set()
    for batch in batches(version_ids):
        by_agents = Version.objects.filter(id__in=batch, actor_type="session_actor")
        found.update(by_agents.values_list("actor_id", flat=True))
    return sorted(found)


def _affected(case: Erasure) -> QuerySet[Match]:
    return case.matches.filter(session_id="").exclude(choice=Match.Choice.OTHER)


def _first_seen(case: Erasure) -> dict[str, datetime]:
    """When each affected store first held the text, as far as its history shows."""
    return dict(_affected(case).order_by("-first_at").values_list("store_id", "first_at"))


def exports(case: Erasure) -> list[Export]:
    """The exports and downloads that held the text, and those that the history cannot rule out."""
    since = _first_seen(case)
    name = cache(actors.name)
    has_gaps = cache(_has_gaps)
    found = []
    for event, kind in _files_made(case):
        if case.scope and event.store_id not in case.scope:
            continue
        is_affected = event.store_id in since
        was_there = is_affected and event.at >= since[event.store_id]
        # Another request's download holds only the passages that were found for it.
        certain = was_there and (event.action == "export" or event.reference == case.reference)
        # It has paths and names, of the period that was asked for, and no memory's text.
        certain = certain and kind != LIST_OF_CHANGES
        if was_there or ((is_affected or event.action == "export") and has_gaps(event.store_id)):
            by = name(event.actor)
            found.append(
                Export(at=stamp(event.at), kind=kind, store_id=event.store_id, by=by, certain=certain)
            )
    return found


def _files_made(case: Erasure) -> Iterator[tuple[AuditEvent, str]]:
    """An export that began and never ended was killed, and may have left part of a file."""
    begun: dict[tuple[str, str], list[AuditEvent]] = defaultdict(list)
    events = AuditEvent.objects.filter(action__in=["export", "download"]).exclude(store_id="")
    for event in sorted([*events.exclude(outcome="refused"), *_hold_exports(case)], key=lambda each: each.id):
        same = begun[event.store_id, event.actor]
        if event.outcome == "started":
            same.append(event)
            continue
        kind = "download" if event.action == "download" else "export"
        if kind == "export" and event.detail == "changes":
            kind = LIST_OF_CHANGES
        if same and kind == "export":
            same.pop()
        yield event, kind
    for unended in begun.values():
        for event in unended:
            yield event, UNFINISHED_EXPORT


def _hold_exports(case: Erasure) -> Iterator[AuditEvent]:
    """One unsaved row for each store in a legal hold's export, as the log names only the hold.

    It counts as an export of that store if it had all of it, or one of the case's memories.
    """
    for event in AuditEvent.objects.filter(action="export_hold"):
        places = HeldPlace.objects.filter(hold_id=event.target, added_at__lte=event.at)
        with_text = places.filter(Q(memory_id="") | Q(memory_id__in=_affected(case).values("memory_id")))
        as_exports = set(with_text.values_list("store_id", flat=True))
        for store_id in sorted(set(places.values_list("store_id", flat=True))):
            yield AuditEvent(
                id=event.id,
                at=event.at,
                actor=event.actor,
                action="export" if store_id in as_exports else event.action,
                outcome=event.outcome,
                store_id=store_id,
            )


def _has_gaps(store_id: str) -> bool:
    """Whether the store may once have had a version that can no longer be searched."""
    oldest_kept = timezone.now() - timedelta(days=RETENTION_DAYS)
    if not Store.objects.filter(id=store_id, created_at__gt=oldest_kept).exists():
        return True
    memories = Memory.objects.filter(store_id=store_id)
    beginnings = Version.objects.filter(store_id=store_id, operation="created").values("memory_id")
    return memories.exclude(expired_until=None).exists() or memories.exclude(id__in=beginnings).exists()


class AttachedSessions:
    """The sessions of each store. A list of all sessions answers for every store, and else the API does."""

    def __init__(self, listed: Sequence[records.Session] | None) -> None:
        self._is_whole = listed is not None
        self._by_store: dict[str, list[records.Session]] = defaultdict(list)
        for session in listed or ():
            for attached in session.attachments:
                self._by_store[attached.store_id].append(session)

    def of(self, store_id: str) -> list[records.Session]:
        if not self._is_whole and store_id not in self._by_store:
            self._by_store[store_id] = sessions.attached_to(store_id, budget.get_client(Priority.TASK))
        return self._by_store[store_id]


def transcripts(case: Erasure, attached: AttachedSessions, *, patient: bool) -> Transcripts:
    """The sessions that wrote the text, and those that had its store attached while it was there.

    For a case that is `patient`, an outage raises `Passing`.
    """
    first_seen = _first_seen(case)
    wrote = {key for keys in _affected(case).values_list("writers", flat=True) for key in keys}
    wrote.update(writers(case.steps.filter(action=Step.Action.REDACT).values_list("version_id", flat=True)))
    deletions = case.steps.filter(action=Step.Action.DELETE_SESSION, state=Step.State.DONE)
    deleted = set(deletions.values_list("result_id", flat=True))

    def readers(store_id: str) -> list[str] | None:
        try:
            return [each.id for each in attached.of(store_id) if _may_have_read(each, first_seen[store_id])]
        except ApiError as error:
            if patient and isinstance(error, Passing):
                raise
            return None

    found = dict(zip(first_seen, parallel(readers, first_seen), strict=True))
    read = {key for ids in found.values() for key in ids or ()}
    return Transcripts(
        wrote=sorted(wrote - deleted),
        had_store_attached=sorted(read - wrote - deleted),
        unknown_for_stores=sorted(store_id for store_id, ids in found.items() if ids is None),
    )


def _may_have_read(session: records.Session, since: datetime) -> bool:
    """Only a session that has certainly ended can be ruled out: an idle one may have resumed."""
    has_ended = session.status == "terminated" or session.archived_at
    return not has_ended or session.updated_at >= since


def running_sessions(store_ids: set[str]) -> list[Session]:
    """Sessions that could write the text back, or keep a copy of it."""
    running = Session.objects.filter(status__in=sessions.ACTIVE)
    found: dict[str, Session] = {}
    for batch in batches(store_ids):
        found |= {session.id: session for session in running.filter(attachments__store_id__in=batch)}
    return list(found.values())
