"""The local copy of sessions: who they are, which stores they have attached, and what they wrote."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.db.models import Exists, F, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from console import budget
from console.api import records
from console.api.client import Reader
from console.api.errors import ApiError, NotFound
from console.api.limits import RETENTION_DAYS
from console.db.transactions import write_transaction
from console.mirror.store_sync import OVERLAP
from console.models import Attachment, Session, Tombstone, Version, Workspace
from console.thread_pool import parallel

ACTIVE = ("running", "rescheduling")
_BY_ID_AT_ONCE = 50
_FIELDS = ("title", "agent_id", "agent_name", "status", "created_at", "updated_at", "archived_at", "gone")


def keep(found: Sequence[records.Session]) -> None:
    known = Session.objects.in_bulk([record.id for record in found])
    news = [
        r for r in found if r.id not in known or _values(known[r.id]) != _values(_row(r, known[r.id].erased))
    ]
    if not news:
        return
    ids = [record.id for record in news]
    with write_transaction():
        erased = set(Session.objects.filter(id__in=ids, erased=True).values_list("id", flat=True))
        stores = {attached.store_id for record in news for attached in record.attachments}
        buried = set(Tombstone.objects.filter(store_id__in=stores).values_list("store_id", flat=True))
        rows = [_row(record, record.id in erased) for record in {r.id: r for r in news}.values()]
        Session.objects.bulk_create(rows, update_conflicts=True, update_fields=_FIELDS, unique_fields=["id"])
        Attachment.objects.filter(session_id__in=ids).delete()
        Attachment.objects.bulk_create(
            Attachment(
                session_id=record.id,
                store_id=attached.store_id,
                access=attached.access,
                mount_path="" if record.id in erased else attached.mount_path,
            )
            for record in news
            for attached in record.attachments
            if attached.store_id not in buried
        )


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
    return Session.objects.get(id=session_id)


def look_up(session_id: str, api: Reader | None = None) -> tuple[Session, ApiError | None]:
    """Like `fetch`, but if the API fails, it gives what is known here, and the error."""
    try:
        return fetch(session_id, api), None
    except ApiError as error:
        return Session.objects.filter(id=session_id).first() or Session(id=session_id), error


def refresh(store_id: str | None = None, api: Reader | None = None, *, most: int | None = None) -> bool:
    """Reads the newest sessions, of one store or of all. False if it stopped after `most` of them."""
    count = 0
    for page in (api or budget.get_client()).sessions(store_id=store_id):
        keep(page.items)
        count += len(page.items)
        if page.more and most is not None and count >= most:
            return False
    return True


def newest_first() -> QuerySet[Session]:
    return Session.objects.order_by(F("created_at").desc(nulls_last=True), "id")


def writes(session_id: str) -> QuerySet[Version]:
    return Version.objects.filter(actor_id=session_id, actor_type="session_actor")


def count_writes(session_id: str) -> int:
    # Without the actor's type, an index alone gives the count.
    return Version.objects.filter(actor_id=session_id).count() if writes(session_id).exists() else 0


def that_wrote(found: QuerySet[Session], store_id: str | None = None) -> QuerySet[Session]:
    written = Version.objects.filter(actor_id=OuterRef("id"))
    return found.filter(Exists(written.filter(store_id=store_id) if store_id else written))


def first_writes(session_id: str) -> dict[str, datetime]:
    """When the session first wrote to each store."""
    return dict(writes(session_id).values_list("store_id").annotate(Min("created_at")).order_by())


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


def unknown_authors() -> list[str]:
    authors = Version.objects.filter(actor_type="session_actor").exclude(
        actor_id__in=Session.objects.values("id")
    )
    return list(authors.order_by().values_list("actor_id", flat=True).distinct()[:_BY_ID_AT_ONCE])


def catch_up(api: Reader) -> None:
    """Reads new sessions, those that started or stopped running, and authors that are still unknown."""
    cursor = Workspace.get().sessions_cursor or timezone.now() - timedelta(days=RETENTION_DAYS)
    began = None
    for page in api.sessions(since=cursor - OVERLAP):
        began = began or page.server_time
        keep(page.items)
    Workspace.objects.update(sessions_cursor=began)
    running = {session.id for session in active(api)}
    stopped = set(Session.objects.filter(status__in=ACTIVE).values_list("id", flat=True)) - running
    parallel(lambda session_id: fetch(session_id, api), [*stopped, *unknown_authors()])
