"""Keeps one `Change` for each unreviewed memory, and has it sorted again whenever it could be out of date."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils.crypto import salted_hmac

from console.db.transactions import upsert, write_transaction
from console.findings import services as findings
from console.models import Attachment, Change, Finding, Memory, Session, Sorting, Store, Version, Workspace
from console.models.findings import KINDS
from console.review import reasons
from console.thread_pool import batches

# Raise this whenever a rule changes, so that the inbox is sorted again.
_RULES_VERSION = 3
_TIME_BITS = 52

# A store is shared if one session in so many has it attached, but at least and at most this many.
_SHARED_BY_ONE_IN = 50
_SHARED_BY_LEAST = 5
_SHARED_BY_SURELY = 200


def pending() -> QuerySet[Memory]:
    """The memories that have changed since the team last reviewed them."""
    started = Workspace.get().started_at
    if started is None:
        return Memory.objects.none()
    never_reviewed = Q(review=None) & (Q(updated_at__gt=started) | Q(deleted_at__gt=started))
    moved_on = Q(deleted_at__isnull=False) | ~Q(review__version_id=F("head_id"))
    return Memory.objects.filter(never_reviewed | (Q(review__deletion_seen=False) & moved_on))


def rank(risk: int, at: datetime) -> int:
    return (risk << _TIME_BITS) + round(at.timestamp() * 1_000_000)


def with_risk(rank: int, risk: int) -> int:
    """The rank for another risk at the same time."""
    return (risk << _TIME_BITS) + rank % (1 << _TIME_BITS)


def renew(memory_ids: Iterable[str]) -> None:
    """Drops all that was worked out about these memories. Those that are unreviewed wait to be sorted."""
    for batch in batches(memory_ids):
        with write_transaction():
            Change.objects.filter(memory_id__in=batch).delete()
            columns = ("id", "store_id", "head__path_text_id", "updated_at", "deleted_at")
            unreviewed = pending().filter(id__in=batch).values_list(*columns)
            rows = [
                {
                    "memory_id": memory_id,
                    "store_id": store_id,
                    "path_index_id": path_id,
                    "rank": rank(0, deleted_at or updated_at),
                    "reasons": reasons.BITS["unchecked"],
                }
                for memory_id, store_id, path_id, updated_at, deleted_at in unreviewed
            ]
            upsert(Change, rows)


def renew_where(condition: Q) -> None:
    renew(list(Change.objects.filter(condition, waiting=False).values_list("memory_id", flat=True)))


def reissue(changes: Sequence[Change]) -> None:
    """Saves them under new ids, which keeps them out of an "accept all" from an earlier page."""
    Change.objects.filter(id__in=[change.id for change in changes]).delete()
    for change in changes:
        change.pk = None
    Change.objects.bulk_create(changes)


def follow_details(store: Store) -> None:
    """With a new name or metadata, a store's changes may match a filter that did not count them."""
    unflagged = Change.objects.filter(store_id=store.id).exclude(section=Change.Section.ALONE)
    for batch in batches(list(unflagged)):
        reissue(batch)


def forget_redacted(version_ids: list[str]) -> None:
    renew(set(Version.objects.filter(id__in=version_ids).values_list("memory_id", flat=True)))


def forget_expired() -> None:
    """A shape also covers the sentences that were removed from the reviewed version."""
    renew_where(~Q(base_id="") & ~Q(base_id__in=Version.objects.values("id")))


def keyed_hash(text: str) -> str:
    """Keyed by the secret key, so that the database alone cannot confirm a guess."""
    message = text.encode(errors="surrogatepass")
    return salted_hmac("console.review", message, algorithm="sha256").hexdigest()[:20]


def basis() -> Sorting:
    """What the changes are sorted by now."""
    return Sorting.objects.filter(pk=1).first() or Sorting(pk=1)


def follow_rules() -> None:
    """Catches up with an upgrade, a new secret key, and decisions about findings."""
    rules = keyed_hash(f"{_RULES_VERSION} {' '.join(reasons.REASONS)}")
    stamp = findings.decisions_stamp()
    known = basis()
    if (known.rules, known.findings_stamp) == (rules, stamp):
        return
    with write_transaction():
        if known.rules != rules:
            renew(list(pending().values_list("id", flat=True)))
        else:
            renew_where(_may_have_findings())
        Sorting.objects.update_or_create(pk=1, defaults={"rules": rules, "findings_stamp": stamp})


def _may_have_findings() -> Q:
    """A new rule has every text scanned again, and until then any of them may."""
    scanned = findings.last_scanned_id()
    found = Finding.objects.filter(Q(text_id=OuterRef("text_id")) | Q(text_id=OuterRef("path_text_id")))
    versions = Version.objects.filter(
        Q(text_id__gt=scanned) | Q(path_text_id__gt=scanned) | Exists(found), memory=OuterRef("memory")
    )
    return reasons.any_of(KINDS) | Q(Exists(versions))


def sessions_by_store(store_ids: Iterable[str]) -> dict[str, int]:
    attached = Attachment.objects.filter(store_id__in=set(store_ids))
    return dict(attached.values_list("store_id").annotate(sessions=Count("*")).order_by())


def follow_sessions() -> None:
    """Catches up with stores that have become shared, and with sessions whose agent has become known."""
    least = min(_SHARED_BY_SURELY, max(_SHARED_BY_LEAST, Session.objects.count() // _SHARED_BY_ONE_IN))
    counted = Attachment.objects.values("store_id").annotate(sessions=Count("*")).order_by()
    shared = set(counted.filter(sessions__gte=least).values_list("store_id", flat=True))
    differing = shared ^ set(basis().shared_store_ids)
    if differing:
        with write_transaction():
            Sorting.objects.update_or_create(pk=1, defaults={"shared_store_ids": sorted(shared)})
            renew_where(Q(store_id__in=differing))
    named = Session.objects.exclude(agent_id="").values("id")
    renew_where(~Q(unknown_session="") & Q(unknown_session__in=named))


def follow_sync() -> None:
    """A change that was waiting for its store's history may have all that it will get."""
    renew_where(reasons.any_of(["unchecked"]) & Q(section=Change.Section.ALONE, store__history_synced=True))
