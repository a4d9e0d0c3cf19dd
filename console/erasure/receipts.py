"""An erasure's receipt. It holds ids, counts and times, and no term, path or hash."""

from collections import Counter
from datetime import datetime
from typing import Any, TypedDict

from django.conf import settings
from django.utils import timezone

from console import actors, budget
from console.api.client import Reader
from console.api.errors import ApiError
from console.mirror import sessions
from console.mirror.sync import Outcome
from console.models import AuditEvent, Erasure, Match, Step, Version
from console.thread_pool import parallel

FORMAT = 1
PURGE_UNFINISHED = "The console's own files could not be rewritten yet, so they may still hold traces."

Json = dict[str, Any]


class Remaining(TypedDict):
    store_id: str
    # Empty where the store's own name, description or metadata holds a term.
    memory_id: str
    version_ids: list[str]
    reason: str


def _time(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def _result(as_of: datetime, outcome: Outcome, remaining: list[Remaining]) -> Json:
    clean = outcome.complete and not remaining
    problems = [f"The list of stores could not be read. {outcome.list_error}"] if outcome.list_error else []
    return {
        "status": "complete" if clean else "incomplete",
        "statement": f"No listed term remains as of {_time(as_of)}." if clean else "",
        "as_of": _time(as_of),
        "stores_read": len(outcome.read),
        "unread_stores": [{"store_id": key, "reason": why} for key, why in sorted(outcome.failed.items())],
        "remaining": remaining,
        "problems": problems,
    }


def build(
    erasure: Erasure,
    as_of: datetime,
    outcome: Outcome,
    remaining: list[Remaining],
    session_ids: Json,
    open_cases: list[str],
) -> Json:
    """The receipt, short of the local purge, which `conclude` adds."""
    ids = _ids(erasure)
    return {
        "format": FORMAT,
        "id": erasure.id,
        "reference": erasure.reference,
        **_result(as_of, outcome, remaining),
        "by": actors.name(erasure.actor),
        "opened_at": _time(erasure.created_at),
        "sample_data": settings.CONSOLE_SANDBOX,
        "notice": "SAMPLE DATA" if settings.CONSOLE_SANDBOX else "",
        "host": budget.host(),
        "workspace_id": settings.CONSOLE_WORKSPACE_ID or None,
        "scope": {"all_stores": not erasure.scope, "store_ids": erasure.scope or sorted(outcome.read)},
        "counts": {"terms": len(erasure.terms), **{name: len(found) for name, found in ids.items()}},
        "ids": ids,
        "not_reached": {
            "other_workspaces": "Stores in other workspaces were not searched.",
            "exports": _exports(erasure),
            "sessions": session_ids,
            "open_cases": open_cases,
        },
        "checks": [],
    }


def conclude(receipt: Json, *, purged: bool) -> None:
    receipt |= {"finished_at": _time(timezone.now()), "local_purge_finished": purged}
    if not purged:
        receipt |= {
            "status": "incomplete",
            "statement": "",
            "problems": [*receipt["problems"], PURGE_UNFINISHED],
        }


def check(erasure: Erasure, as_of: datetime, outcome: Outcome, remaining: list[Remaining]) -> Json:
    """A later look, with terms typed anew."""
    for item in remaining:
        item["reason"] = "A listed term is here."
    by = actors.name(erasure.facts["checker"])
    return {**_result(as_of, outcome, remaining), "by": by, "terms": len(erasure.terms)}


def _ids(erasure: Erasure) -> dict[str, list[str]]:
    done = list(Step.objects.filter(plan__erasures=erasure, state=Step.State.DONE).order_by("id"))

    def of(action: str, field: str, *, renamed: bool = False) -> list[str]:
        steps = (s for s in done if s.action == action and (not renamed or s.payload.get("renamed")))
        return list(Counter(getattr(step, field) for step in steps))

    matches = list(erasure.matches.filter(approved=True))
    cleaned_stores = of(Step.Action.UPDATE_STORE, "store_id")
    return {
        "versions_redacted": of(Step.Action.REDACT, "version_id"),
        "memories_cleaned": of(Step.Action.UPDATE, "memory_id"),
        "memories_renamed": of(Step.Action.UPDATE, "memory_id", renamed=True),
        "memories_deleted": of(Step.Action.DELETE, "memory_id"),
        "stores_cleaned": cleaned_stores,
        "stores_renamed": [
            m.store_id for m in matches if m.named and not m.memory_id and m.store_id in cleaned_stores
        ],
        "stores_deleted": of(Step.Action.DELETE_STORE, "store_id"),
        "versions_of_someone_else": [version_id for match in matches for version_id in match.others],
        "stores_of_someone_else": [
            m.store_id for m in matches if not m.memory_id and m.choice == Match.Choice.OTHER
        ],
    }


def _first_seen(erasure: Erasure) -> dict[str, datetime]:
    """When each affected store first held a term, as far as its history shows."""
    affected = erasure.matches.exclude(choice=Match.Choice.OTHER).order_by("-first_at")
    return dict(affected.values_list("store_id", "first_at"))


def _exports(erasure: Erasure) -> list[Json]:
    events = AuditEvent.objects.filter(action__in=["export", "download"]).exclude(outcome="started")
    since = _first_seen(erasure)
    exports = [event for event in events if event.store_id in since and event.at >= since[event.store_id]]
    return [
        {"at": _time(e.at), "kind": e.action, "store_id": e.store_id, "by": actors.name(e.actor)}
        for e in exports
    ]


def transcripts(erasure: Erasure, api: Reader) -> Json:
    """The sessions that wrote the text, and those that had its store attached while it was there."""
    first_seen = _first_seen(erasure)
    affected = erasure.matches.exclude(choice=Match.Choice.OTHER)
    wrote = {key for writers in affected.values_list("writers", flat=True) for key in writers}
    redacted = Step.objects.filter(plan__erasures=erasure, action=Step.Action.REDACT).values("version_id")
    wrote.update(
        Version.objects.filter(id__in=redacted, actor_type="session_actor").values_list("actor_id", flat=True)
    )

    def readers(store_id: str) -> list[str] | None:
        try:
            attached = sessions.attached_to(store_id, api)
        except ApiError:
            return None
        # Only a session that has certainly ended can be ruled out: an idle one may have resumed.
        return [
            s.id
            for s in attached
            if (s.status != "terminated" and not s.archived_at) or s.updated_at >= first_seen[store_id]
        ]

    found = dict(zip(first_seen, parallel(readers, first_seen), strict=True))
    return {
        "wrote": sorted(wrote),
        "had_store_attached": sorted({key for ids in found.values() for key in ids or ()} - wrote),
        "unknown_for_stores": sorted(store_id for store_id, ids in found.items() if ids is None),
    }
