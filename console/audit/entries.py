"""Audit rows in words, with today's names for their ids."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.urls import reverse

from console import actors, audit_log
from console.findings import services as findings
from console.mirror import old_paths
from console.models import AuditEvent, Erasure, Hold, Memory, Plan, Rule, Session, Store

# Each store with a deleted memory on the page costs a call.
_STORES_CHECKED = 10

# By the kind under which the page's filter lists them.
KINDS = {
    "Reading": {
        "view": "Viewed",
        "search": "Searched",
        audit_log.SHOWN: "Was shown",
        "scan": "Listed findings",
        "reveal": "Revealed a finding",
    },
    "Changes": {
        "create": "Created a memory",
        "update": "Changed a memory",
        "delete": "Deleted a memory",
        "create_store": "Created a store",
        "update_store": "Changed a store",
        "archive_store": "Archived a store",
        "delete_store": "Deleted a store",
        "create_session": "Started a session",
        "update_session": "Changed a session",
        "delete_session": "Deleted a session",
        "start_dream": "Started a dream",
        "cancel_dream": "Cancelled a dream",
        "dismiss_work": "Dismissed unfinished work",
    },
    "Reviews": {"review": "Review of a change", "finding": "Review of a finding"},
    "Redactions and erasures": {
        "redact": "Redacted a version",
        "erasure": "Erasure or access request",
        "watch": "Changed a watch",
    },
    "Legal holds": {
        "place_hold": "Placed a legal hold",
        "release_hold": "Released a legal hold",
        "hold_breached": "Found held text removed outside the console",
    },
    "Exports": {
        "export": "Exported a store",
        "download": "Downloaded what is held about someone",
        "export_hold": "Exported a legal hold",
        "export_register": "Exported the register of requests",
        "export_audit": "Exported the audit log",
        "export_inventory": "Exported what we hold",
    },
    "Rules and alerts": {
        "create_rule": "Created a rule",
        "change_rule": "Changed a rule",
        "delete_rule": "Deleted a rule",
        "see_alerts": "Marked alerts as seen",
        "test_alert": "Sent a test alert",
    },
    "Sign-ins": {"sign_in": "Signed in", "sign_out": "Signed out"},
    "Refusals": {"needs_role": "Lacked the role for"},
    "User changes": {
        "invite": "Invited someone",
        "revoke_link": "Revoked a link",
        "join": "Created their account",
        "add_user": "Added a user",
        "set_role": "Changed a role",
        "follow_groups": "Left a role to groups",
        "role_from_groups": "Got a role from their groups",
        "deactivate": "Deactivated a user",
        "reactivate": "Reactivated a user",
        "reset_password": "Reset a password",
        "change_password": "Changed their password",
    },
    "Sync": {
        "start_sync": "Started the first sync",
        "forget_stores": "Dropped the copy of vanished stores",
        "check_api": "Checked the API",
    },
}
_VERBS = {action: verb for verbs in KINDS.values() for action, verb in verbs.items()}
_PRESENT = {
    **{f"{word}d": word for word in ("create", "change", "delete", "archive")},
    **{f"{word}ed": word for word in ("start", "redact", "export", "sign", "check")},
    "cancelled": "cancel",
}
_ATTEMPTS = {"started", "skipped", "held", "failed", "refused", "locked"}
_OUTCOMES = {
    "done": ("Done", ""),
    "started": ("No outcome recorded", "warn"),
    "skipped": ("Skipped", "warn"),
    "unsafe": ("Unsafe", "bad"),
    "held": ("Held back", "warn"),
    "incomplete": ("Incomplete", "warn"),
    "reappeared": ("Reappeared", "bad"),
    "failed": ("Failed", "bad"),
    "refused": ("Refused", "bad"),
    "locked": ("Failed, now locked out", "bad"),
}


def _as_words(word: str) -> str:
    return word.replace("_", " ").capitalize()


def verb(action: str) -> str:
    return _VERBS.get(action) or _as_words(action)


def people(wanted: Iterable[str]) -> dict[str, str]:
    return actors.names(wanted) | {audit_log.ANONYMOUS: "Someone not signed in"}


@dataclass(frozen=True)
class Named:
    label: str
    url: str = ""


@dataclass(frozen=True)
class Outcome:
    words: str
    # The badge's class, if it gets one.
    badge: str


@dataclass(frozen=True)
class Entry:
    row: AuditEvent
    person: str
    store: Store | None
    memory: Memory | None
    target: Named | None
    plan: Plan | None
    case: Erasure | None

    @property
    def verb(self) -> str:
        # "Deleted a memory" must not be said of a deletion that did not happen.
        said = self._action()
        if self.row.action == "needs_role":
            return f"{said} {_as_words(self.row.detail)}"
        if self.row.outcome not in _ATTEMPTS:
            return said
        first, _, rest = said.lower().partition(" ")
        return f"Tried to {_PRESENT.get(first, first)} {rest}".strip()

    def _action(self) -> str:
        if self.row.action == "export" and self.row.detail == "changes":
            return "Exported the list of changes"
        if self.row.action == "view" and self.case:
            return "Viewed a request"
        if self.row.action != "erasure" or not self.case:
            return verb(self.row.action)
        if self.case.type == Erasure.Type.ACCESS:
            return "Access request"
        return "Erasure"

    @property
    def outcome(self) -> Outcome:
        words, badge = _OUTCOMES.get(self.row.outcome) or (_as_words(self.row.outcome), "")
        return Outcome(words, badge)


def describe(rows: list[AuditEvent]) -> list[Entry]:
    names = people(row.actor for row in rows)
    stores = Store.objects.only("name").in_bulk({row.store_id for row in rows})
    memories = named_memories([row.memory_id for row in rows])
    plans = Plan.objects.only("kind").in_bulk({row.plan_id for row in rows})
    target_ids = {row.target for row in rows}
    cases = Erasure.objects.only("type").in_bulk(target_ids)
    targets = _targets(target_ids)
    targets |= {case.id: Named("see the request", case.get_absolute_url()) for case in cases.values()}
    return [
        Entry(
            row,
            names.get(row.actor, row.actor),
            stores.get(row.store_id),
            memories.get(row.memory_id),
            targets.get(row.target),
            plans.get(row.plan_id),
            cases.get(row.target),
        )
        for row in rows
    ]


def named_memories(ids: list[str]) -> dict[str, Memory]:
    """By id. A deleted memory's path is checked with the API, or else withheld."""
    memories = Memory.objects.only("path", "store_id", "deleted_at").in_bulk(ids)
    deleted = [memories[key] for key in dict.fromkeys(ids) if key in memories and memories[key].deleted_at]
    deleted = [memory for memory in deleted if memory.path]
    store_ids = list(dict.fromkeys(memory.store_id for memory in deleted))[:_STORES_CHECKED]
    old_paths.check_memories(memory for memory in deleted if memory.store_id in store_ids)
    for memory in deleted:
        if memory.store_id not in store_ids:
            memory.path = old_paths.UNCHECKED
    return memories


def _targets(ids: set[str]) -> dict[str, Named]:
    users = actors.names(key for key in ids if key.startswith("user:"))
    found = {key: Named(name) for key, name in users.items()}
    for session_id in Session.objects.filter(id__in=ids).values_list("id", flat=True):
        found[session_id] = Named("see the session", reverse("session", args=[session_id]))
    for hold in Hold.objects.filter(id__in=ids).only("id"):
        found[hold.id] = Named("see the hold", hold.get_absolute_url())
    for rule in Rule.objects.filter(id__in=ids).only("id"):
        found[rule.id] = Named("see the rule", rule.get_absolute_url())
    for value_id in findings.existing_ids(ids):
        found[value_id] = Named("see the finding", reverse("finding", args=[value_id]))
    return found
