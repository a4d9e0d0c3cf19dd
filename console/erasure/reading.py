"""The passes over the API that cases with the same scope share.

A pass asks each store for its new versions, which is one call. The stores where a change is likely get a
closer look, as a listing of versions can lag while a listing of memories cannot.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils import timezone

from console import budget
from console.api import records
from console.api.client import items
from console.api.errors import ApiError, Forbidden, NotFound, Passing
from console.budget import Priority
from console.erasure import states
from console.erasure.progress import Progress
from console.mirror import coverage, sessions, sync
from console.models import Attachment, Erasure, Match, Step, Store, Workspace
from console.thread_pool import batches

# Up to this many stores take seconds to read, so all are read before a preview and closely afterwards.
FEW_STORES = 25
# Beyond the affected stores, one in so many gets a closer look.
_CLOSE_SHARE = 25
_PASS_HOLDS = timedelta(hours=2)
_LATENESS_REMEMBERED = timedelta(days=30)
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
SESSIONS_UNREAD = "The sessions could not be read."


@dataclass
class Reading:
    # Whatever was written before this has been read, if the outcome is complete.
    as_of: datetime
    outcome: sync.Outcome
    # Every session of the scope, if they were listed.
    sessions: list[records.Session] | None = None
    problems: list[str] = field(default_factory=list)
    # Why the sessions could not be read, if that will pass.
    trouble: str = ""

    @cached_property
    def agent_names(self) -> set[str]:
        return {session.agent.name for session in self.sessions or ()}


def for_preview(cases: Sequence[Erasure], progress: Progress) -> Reading:
    """A page's preview of many stores comes from the local copy. Only those in use are read first."""
    scope = cases[0].scope
    is_fresh = any(map(needs_fresh_preview, cases))
    if is_fresh or _is_small(scope):
        as_of = begin_pass(cases)
        outcome = sync.run(scope, since=as_of, glance=not is_fresh, progress=progress.start("Catching up"))
        return _with_sessions(Reading(as_of, outcome), scope)
    if _stores(scope).filter(history_synced=False).exists():
        outcome = sync.run(scope, since=_LONG_AGO, progress=progress.start("Copying the stores"))
    else:
        sync.stores(_in_use(scope)[:FEW_STORES], full=False, glance=True, priority=Priority.TASK)
        errors = dict(_stores(scope).values_list("id", "error"))
        outcome = sync.Outcome(
            read=[store_id for store_id, error in errors.items() if not error],
            failed={store_id: error for store_id, error in errors.items() if error},
            list_error=coverage.of(scope).list_error,
        )
    reading = Reading(coverage.of(scope).oldest or timezone.now(), outcome)
    if any("to_recall" in case.facts for case in cases):
        # What set the watch off may be in a session's metadata, which the local copy lacks.
        return _with_sessions(reading, scope)
    return reading


def for_receipt(cases: Sequence[Erasure], progress: Progress, *, also: set[str]) -> Reading:
    """`also` are more stores to look at closely."""
    scope = cases[0].scope
    began = begin_pass(cases)
    close = _look_closely(cases, also, progress)
    outcome = sync.run(scope, since=began, progress=progress.start("Reading every store again"))
    _add_failures(outcome, close)
    reading = _with_sessions(Reading(began, outcome), scope)
    if not _is_small(scope):
        _add_failures(outcome, _look_again(scope, began, progress))
        if not _lists_late() and not _has_seen_own_write(cases):
            # Nothing shows how soon this API lists a write, so the last moments are not vouched for.
            reading.as_of -= sessions.LISTED_WITHIN
    return reading


def _add_failures(outcome: sync.Outcome, closer: sync.Outcome) -> None:
    """A store that only a closer look failed to read counts as unread too."""
    spoilt = closer.failed.keys() & set(outcome.read)
    outcome.failed |= {store_id: closer.failed[store_id] for store_id in spoilt}
    outcome.passing |= closer.passing & spoilt
    outcome.read = [store_id for store_id in outcome.read if store_id not in spoilt]


def _look_again(scope: Sequence[str], began: datetime, progress: Progress) -> sync.Outcome:
    """Lists the memories of each store where the pass may have missed a write.

    Those are the stores that a session has worked in meanwhile and, if the API lists late, those read first.
    """
    at_work = Q(session__status__in=sessions.ACTIVE) | Q(session__updated_at__gte=began)
    unsure = Q(id__in=Attachment.objects.filter(at_work).exclude(access="read_only").values("store_id"))
    if _lists_late():
        unsure |= Q(caught_up_at__lt=began + sessions.LISTED_WITHIN) & ~Q(reconciled_at__gte=began)
    todo = list(_stores(scope).filter(unsure, error=""))
    if not todo:
        return sync.Outcome()
    note = progress.start("Reading the stores in use once more")
    return sync.stores(
        todo, full=False, heads=True, priority=Priority.TASK, on_store=lambda done: note(done, len(todo))
    )


def _lists_late() -> bool:
    seen_at = Workspace.get().listed_late_at
    return seen_at is not None and timezone.now() - seen_at < _LATENESS_REMEMBERED


def _has_seen_own_write(cases: Sequence[Erasure]) -> bool:
    writes = Q(action__in=[Step.Action.UPDATE, Step.Action.DELETE], state=Step.State.DONE)
    return Erasure.steps_of(cases).filter(writes).exists()


def calls_for_pass(stores: int, affected: int) -> int:
    """About how many calls `for_receipt` makes to the stores. A closer look takes one more."""
    if stores <= FEW_STORES:
        return 2 * stores
    return stores + stores // _CLOSE_SHARE + affected


def needs_fresh_preview(case: Erasure) -> bool:
    """A command has nobody to look it over, and no verification follows an access request."""
    return "flags" in case.facts or case.type == Erasure.Type.ACCESS


def _stores(scope: Sequence[str]) -> QuerySet[Store]:
    if scope:
        return Store.objects.filter(id__in=scope)
    return Store.objects.all()


def _is_small(scope: Sequence[str]) -> bool:
    return _stores(scope).count() <= FEW_STORES


def begin_pass(cases: Sequence[Erasure]) -> datetime:
    """When the pass began. One that was broken off goes on, and one that ended lately still serves."""
    now = timezone.now()
    began = max(datetime.fromisoformat(case.facts.get("pass_at", now.isoformat())) for case in cases)
    if _is_small(cases[0].scope) or now - began > _PASS_HOLDS:
        began = now
    for case in cases:
        case.facts["pass_at"] = began.isoformat()
    states.save_facts(cases)
    return began


def _look_closely(cases: Sequence[Erasure], also: set[str], progress: Progress) -> sync.Outcome:
    """Reconciles the first time. Later rounds list only the heads again, which show a write at once."""
    in_scope = _stores(cases[0].scope)
    affected = set(Match.objects.filter(erasure__in=cases).values_list("store_id", flat=True)) | also
    wanted = affected | _busiest(cases[0].scope)
    todo = [store for batch in batches(wanted) for store in in_scope.filter(id__in=batch)]
    note = progress.start("Reading the affected stores again")
    outcome = sync.stores(
        todo,
        full=not all(case.facts.get("reconciled") for case in cases),
        heads=True,
        priority=Priority.TASK,
        on_store=lambda done: note(done, len(todo)),
    )
    if not outcome.passing:
        for case in cases:
            case.facts["reconciled"] = True
        states.save_facts(cases)
    return outcome


def _in_use(scope: Sequence[str]) -> QuerySet[Store]:
    """The stores that a running session can write to."""
    running = Attachment.objects.filter(session__status__in=sessions.ACTIVE).exclude(access="read_only")
    return _stores(scope).filter(id__in=running.values("store_id"))


def _busiest(scope: Sequence[str]) -> set[str]:
    """The stores that running sessions have attached, and then those that were written to last."""
    stores = _stores(scope)
    if _is_small(scope):
        return set(stores.values_list("id", flat=True))
    most = stores.count() // _CLOSE_SHARE
    attached = _in_use(scope).values_list("id", flat=True)
    written = stores.exclude(last_write_at=None).order_by("-last_write_at").values_list("id", flat=True)
    return set(list(dict.fromkeys([*attached[:most], *written[:most]]))[:most])


def _with_sessions(reading: Reading, scope: Sequence[str]) -> Reading:
    """What is to be erased can be in any session's title or metadata."""
    try:
        reading.sessions = _list_sessions(scope)
    except Forbidden:
        pass
    except ApiError as error:
        reading.problems.append(f"{SESSIONS_UNREAD} {error}")
        if isinstance(error, Passing):
            reading.trouble = str(error)
    return reading


def _list_sessions(scope: Sequence[str]) -> list[records.Session]:
    """At least those that have, or had, a store of the scope attached."""
    api = budget.get_client(Priority.TASK)
    # Filtering by a store that has been deleted may be refused, or may find none of its sessions.
    if 0 < len(scope) <= FEW_STORES and _stores(scope).count() == len(scope):
        with suppress(NotFound):
            attached = [session for store_id in scope for session in sessions.attached_to(store_id, api)]
            return list({session.id: session for session in attached}.values())
    listed = list(items(api.sessions()))
    for batch in batches(listed):
        sessions.keep(batch)
    return listed
