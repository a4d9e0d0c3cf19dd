"""The local copy of sessions: who they are, which stores they have attached, and what they wrote."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from console import budget
from console.api import records
from console.api.client import Reader
from console.api.errors import ApiError, NotFound
from console.api.limits import RETENTION_DAYS
from console.db.transactions import write_transaction
from console.mirror import purge
from console.mirror.store_sync import OVERLAP
from console.models import Attachment, Session, Store, Tombstone, Version, Workspace
from console.thread_pool import parallel

ACTIVE = ("running", "rescheduling")
# Titles and mount paths can name people, so the copy of them is kept only this long.
TEXT_KEPT = timedelta(days=30)
# How long after a session's last sign of life its writes are expected to be listed.
LISTED_WITHIN = timedelta(seconds=45)
_BY_ID_AT_ONCE = 50
_FIELDS = ("title", "agent_id", "agent_name", "status", "created_at", "updated_at", "archived_at", "gone")

SeenHook = Callable[[Sequence[records.Session]], None]
_seen_hooks: list[SeenHook] = []


def on_seen(hook: SeenHook) -> SeenHook:
    """Registers a function that is given sessions as the API shows them, metadata included."""
    _seen_hooks.append(hook)
    return hook


def keep(found: Sequence[records.Session]) -> None:
    for hook in _seen_hooks:
        hook(found)
    known = Session.objects.in_bulk([record.id for record in found])
    news = {record.id: record for record in found if _is_news(record, known.get(record.id))}
    if not news:
        return
    with write_transaction():
        erased = set(Session.objects.filter(id__in=list(news), erased=True).values_list("id", flat=True))
        Session.objects.bulk_create(
            [_row(record, record.id in erased) for record in news.values()],
            update_conflicts=True,
            update_fields=[*_FIELDS, "copied_at"],
            unique_fields=["id"],
        )
        _replace_attachments(list(news.values()), erased)
        _note_activity(list(news.values()), known)


def _note_activity(changed: list[records.Session], known: dict[str, Session]) -> None:
    """Puts the sessions' stores first in the sync, if they may have been written to since they were read."""
    writable = [
        (record, attached.store_id)
        for record in changed
        for attached in record.attachments
        if attached.access != "read_only"
    ]
    stores = Store.objects.filter(id__in={store_id for _, store_id in writable})
    read_up_to = dict(stores.values_list("id", "cursor"))
    first = set()
    for record, store_id in writable:
        was_running = record.id in known and known[record.id].status in ACTIVE
        # A first sync is about to start, and misses a version that is listed late as any other reading does.
        cursor = read_up_to.get(store_id) or timezone.now()
        unread = cursor <= max(record.created_at, record.updated_at) + LISTED_WITHIN
        if record.status in ACTIVE or was_running or unread:
            first.add(store_id)
    Store.objects.filter(id__in=first).update(session_at=timezone.now())


def _is_news(record: records.Session, known: Session | None) -> bool:
    if known is None or known.copied_at is None:
        return True
    return _values(known) != _values(_row(record, known.erased))


def _replace_attachments(found: list[records.Session], erased: set[str]) -> None:
    store_ids = {attached.store_id for record in found for attached in record.attachments}
    buried = set(Tombstone.objects.filter(store_id__in=store_ids).values_list("store_id", flat=True))
    Attachment.objects.filter(session_id__in=[record.id for record in found]).delete()
    Attachment.objects.bulk_create(
        Attachment(
            session_id=record.id,
            store_id=attached.store_id,
            access=attached.access,
            mount_path="" if record.id in erased else attached.mount_path,
        )
        for record in found
        for attached in record.attachments
        if attached.store_id not in buried
    )


def drop_old_text() -> None:
    old = Session.objects.filter(copied_at__lt=timezone.now() - TEXT_KEPT)
    if old.exists():
        _drop_text(old)


def _drop_text(found: QuerySet[Session]) -> None:
    with write_transaction():
        Attachment.objects.filter(session__in=found).update(mount_path="")
        found.update(title="", copied_at=None)
        purge.owe_routine_scrub()


def _row(record: records.Session, erased: bool) -> Session:
    return Session(
        id=record.id,
        title="" if erased else record.title,
        agent_id=record.agent.id,
        agent_name=record.agent.name,
        status=record.status,
        created_at=record.created_at,
        updated_at=record.updated_at,
        archived_at=record.archived_at,
    )


def _values(session: Session) -> list[object]:
    return [getattr(session, field) for field in _FIELDS]


def fetch(session_id: str, api: Reader | None = None) -> Session:
    """The session as the API has it now. One that the API lacks comes back marked `gone`."""
    try:
        keep([(api or budget.get_client()).session(session_id)])
    except NotFound:
        known = Session.objects.filter(id=session_id).first()
        # A mistyped id leaves no row.
        if known is None and not writes(session_id).exists():
            return Session(id=session_id, gone=True)
        if not (known and known.gone):
            with write_transaction():
                Session.objects.update_or_create(id=session_id, defaults={"gone": True, "status": ""})
                _drop_text(Session.objects.filter(id=session_id))
    return Session.objects.get(id=session_id)


def look_up(session_id: str, api: Reader | None = None) -> tuple[Session, ApiError | None]:
    """Like `fetch`, but if the API fails, it gives what is known here, and the error."""
    try:
        return fetch(session_id, api), None
    except ApiError as error:
        return Session.objects.filter(id=session_id).first() or Session(id=session_id), error


def refresh(
    store_id: str | None = None,
    api: Reader | None = None,
    *,
    status: str = "",
    most: int | None = None,
    until: datetime | None = None,
) -> datetime | None:
    """Reads the sessions of one store or of all, newest first, leaving out those started after `until`.

    If it stops after `most` of them, it returns the `until` with which to read on.
    """
    api = api or budget.get_client()
    listed: list[records.Session] = []
    stopped_at = None
    for page in api.sessions(store_id=store_id, statuses=[status] if status else [], until=until):
        keep(page.items)
        listed += page.items
        enough = most is not None and len(listed) >= most
        # Stopping at `until` itself would make the next call read the same sessions.
        if page.more and enough and listed[-1].created_at != until:
            stopped_at = listed[-1].created_at
            break

    # The API announces no deletions, so a session that the listing skipped is asked for by id.
    expected = Session.objects.filter(gone=False)
    if store_id:
        expected = expected.filter(attachments__store_id=store_id)
    if status:
        expected = expected.filter(status=status)
    if until:
        expected = expected.filter(created_at__lte=until)
    if stopped_at:
        expected = expected.filter(created_at__gt=stopped_at)
    skipped = set(expected.values_list("id", flat=True)) - {record.id for record in listed}
    parallel(lambda session_id: fetch(session_id, api), sorted(skipped)[:_BY_ID_AT_ONCE])
    return stopped_at


def newest_first() -> QuerySet[Session]:
    return Session.objects.order_by(F("created_at").desc(nulls_last=True), "id")


def writes(session_id: str) -> QuerySet[Version]:
    return Version.objects.filter(actor_id=session_id, actor_type="session_actor")


def count_writes(session_id: str) -> int:
    if not writes(session_id).exists():
        return 0
    # Without the actor's type, an index alone gives the count.
    return Version.objects.filter(actor_id=session_id).count()


def that_wrote(found: QuerySet[Session], store_id: str | None = None) -> QuerySet[Session]:
    written = Version.objects.filter(actor_id=OuterRef("id"))
    return found.filter(Exists(written.filter(store_id=store_id) if store_id else written))


def first_writes(session_id: str) -> dict[str, datetime]:
    """When the session first wrote to each store. Two index look-ups a store, however much it wrote."""
    in_store = writes(session_id).filter(store_id=OuterRef("id"))
    first = Subquery(in_store.order_by("created_at").values("created_at")[:1])
    return dict(Store.objects.filter(Exists(in_store)).annotate(first=first).values_list("id", "first"))


def writable_stores(session: Session) -> set[str]:
    attached = Attachment.objects.filter(session_id=session.id).exclude(access="read_only")
    return set(attached.values_list("store_id", flat=True))


def can_write(session: Session) -> bool:
    """An idle session counts, as it can be resumed."""
    ended = session.gone or session.archived_at or session.status == "terminated"
    return not ended and bool(writable_stores(session))


def possible_readers(session_id: str, since: dict[str, datetime]) -> QuerySet[Session]:
    """The other sessions that had one of these stores attached, and were in use after its time."""
    found = Q(pk__in=[])
    for store_id, time in since.items():
        attached = Q(id__in=Attachment.objects.filter(store_id=store_id).values("session_id"))
        wrote = Exists(
            Version.objects.filter(actor_id=OuterRef("id"), created_at__gte=time, store_id=store_id)
        )
        found |= attached & (Q(updated_at__gte=time) | Q(status__in=ACTIVE) | Q(wrote))
        found |= Q(wrote, created_at=None)
    return newest_first().filter(found).exclude(id=session_id)


def attached_to(
    store_id: str, api: Reader | None = None, *, statuses: Sequence[str] = (), since: datetime | None = None
) -> list[records.Session]:
    """Every session that has the store attached, from the API."""
    return _keep_pages(
        (api or budget.get_client()).sessions(store_id=store_id, statuses=statuses, since=since)
    )


def active(api: Reader) -> list[records.Session]:
    return _keep_pages(api.sessions(statuses=ACTIVE))


def _keep_pages(pages: Iterable[records.Page[records.Session]]) -> list[records.Session]:
    found = []
    for page in pages:
        keep(page.items)
        found += page.items
    return found


def _by_unknown_sessions() -> QuerySet[Version]:
    by_sessions = Version.objects.filter(actor_type="session_actor").exclude(actor_id="")
    return by_sessions.exclude(actor_id__in=Session.objects.values("id"))


def unknown_authors() -> list[str]:
    authors = _by_unknown_sessions().order_by().values_list("actor_id", flat=True)
    return list(authors.distinct()[:_BY_ID_AT_ONCE])


def has_unknown_authors(store_ids: Sequence[str] = ()) -> bool:
    versions = _by_unknown_sessions()
    if store_ids:
        versions = versions.filter(store_id__in=store_ids)
    return versions.exists()


def read_recent(api: Reader, *, at_least: int = 0) -> None:
    """Reads the sessions that are new since the last time, and older ones until it has `at_least`."""
    earliest = timezone.now() - timedelta(days=RETENTION_DAYS)
    new_since = (Workspace.get().sessions_cursor or earliest) - OVERLAP
    began = None
    count = 0
    for page in api.sessions(since=min(earliest, new_since) if at_least else new_since):
        began = began or page.server_time
        keep(page.items)
        count += len(page.items)
        if count >= at_least and page.items and page.items[-1].created_at < new_since:
            break
    Workspace.objects.update(sessions_cursor=began)


def name_authors(api: Reader) -> None:
    parallel(lambda session_id: fetch(session_id, api), unknown_authors())


def catch_up(api: Reader) -> None:
    """Reads new sessions, those that started or stopped running, and authors that are still unknown."""
    read_recent(api)
    running = {session.id for session in active(api)}
    stopped = set(Session.objects.filter(status__in=ACTIVE).values_list("id", flat=True)) - running
    parallel(lambda session_id: fetch(session_id, api), sorted(stopped))
    name_authors(api)
