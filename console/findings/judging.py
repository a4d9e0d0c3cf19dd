"""Applies the rules to findings, and notes which call for an alert or a removal.

A finding belongs to a text, which many versions can hold. It keeps the strictest action among them, so that
lists and badges need no join. It turns stale when a rule, a store's details or those versions change.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import F, Max, Q, QuerySet
from django.utils import timezone

from console.db.transactions import write_transaction
from console.findings import telling
from console.findings.policy import Policy
from console.models import Finding, Scan, Store, Version, Workspace
from console.models.findings import Action
from console.thread_pool import batches

_BATCH = 500
# An older write is not urgent enough to come before the summary.
_NEWS_FOR = timedelta(hours=1)


class Place(NamedTuple):
    """Where a text is, and when it was last written there."""

    store_id: str
    path: str | None
    written_at: datetime


def places_of(text_ids: Iterable[int]) -> dict[int, list[Place]]:
    found = defaultdict(list)
    for batch in batches(text_ids):
        for column in ("text_id", "path_text_id"):
            rows = Version.objects.filter(**{f"{column}__in": batch}).values_list(column, "store_id", "path")
            for text_id, *place in rows.annotate(Max("created_at")).order_by():
                found[text_id].append(Place(*place))
    return found


def is_to_remove(finding: Finding, place: Place, store: Store | None, policy: Policy) -> bool:
    """Whether the value appeared there while Remove applied, and has not been dealt with."""
    rule = policy.rule_for(finding, store, place.path)
    if rule is None or policy.action(finding, store, place.path) != Action.REMOVE:
        return False
    limits = [rule.since, finding.removed_until]
    if store and (rule.store_name or rule.store_metadata):
        # Renaming a store into the scope must not erase what it held before.
        limits.append(store.updated_at)
    return all(place.written_at > limit for limit in limits if limit)


def judge_stale() -> int:
    """Judges the next few stale findings, and returns how many."""
    ids = list(Finding.objects.filter(stale=True).order_by("-id").values_list("id", flat=True)[:_BATCH])
    if ids:
        judge(Finding.objects.filter(id__in=ids))
    return len(ids)


def judge(findings: QuerySet[Finding]) -> None:
    with write_transaction():
        found = list(findings)
        if not found:
            return
        policy = Policy()
        places = places_of({finding.text_id for finding in found})
        stores = policy.stores({place.store_id for held in places.values() for place in held})
        now = timezone.now()
        news_since = max(now - _NEWS_FOR, Workspace.get().started_at or now)
        outcomes = defaultdict(list)
        alerting: dict[str, bool] = {}
        for finding in found:
            strictest = Action.NONE
            to_remove = False
            for place in places[finding.text_id]:
                store = stores.get(place.store_id)
                action = policy.action(finding, store, place.path)
                strictest = max(strictest, action)
                if action == Action.REMOVE and is_to_remove(finding, place, store, policy):
                    to_remove = True
                elif action >= Action.ALERT:
                    alerting[finding.digest] = alerting.get(finding.digest) or place.written_at > news_since
            outcomes[strictest, to_remove].append(finding.id)
        for (action, to_remove), ids in outcomes.items():
            for batch in batches(ids):
                Finding.objects.filter(id__in=batch).update(action=action, to_remove=to_remove, stale=False)
        telling.tell(digest for digest, is_news in alerting.items() if is_news)
        telling.keep_for_summary(digest for digest, is_news in alerting.items() if not is_news)


def note_arrivals(arrivals: list[tuple[str, str]]) -> None:
    """A new version can bring a known text into another scope, and so can a store's new details."""
    for batch in batches(version_id for _, version_id in arrivals if version_id):
        _held_by(Version.objects.filter(id__in=batch)).update(stale=True)
    store_ids = [store_id for store_id, version_id in arrivals if not version_id]
    if store_ids and any(rule.store_name or rule.store_metadata for rule in Policy().rules):
        for batch in batches(store_ids):
            if _held_by(Version.objects.filter(store_id__in=batch)).update(stale=True):
                Scan.objects.update(revision=F("revision") + 1)


def note_purges() -> None:
    """The version that made a finding's action the strictest may be gone."""
    scoped_kinds = {rule.kind for rule in Policy().rules if rule.conditions}
    with write_transaction():
        Finding.objects.filter(kind__in=scoped_kinds, action__gt=Action.EXPECTED).update(stale=True)


def _held_by(versions: QuerySet[Version]) -> QuerySet[Finding]:
    in_content = Q(text_id__in=versions.values("text_id"))
    return Finding.objects.filter(in_content | Q(text_id__in=versions.values("path_text_id")))
