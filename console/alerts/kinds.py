"""What an alert can be about. Its words are fixed here, so that none can come from a memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from console.models import Alert, Role
from console.models.findings import KINDS


class Kind(StrEnum):
    FINDING = "finding"
    REMOVAL = "removal"
    REAPPEARED = "reappeared"
    IN_SESSION = "in_session"
    WATCH_LAPSED = "watch_lapsed"
    HOLD_BREACHED = "hold_breached"
    REQUEST_DUE = "request_due"
    STORE_FULL = "store_full"
    SYNC_FAILING = "sync_failing"
    UNFINISHED = "unfinished"


@dataclass(frozen=True)
class Wording:
    one: str
    many: str
    # The least role that can open the link, and so sees the alert.
    role: Role


WORDINGS = {
    Kind.FINDING: Wording(
        one="1 new finding needs attention",
        many="{count} new findings need attention",
        role=Role.VIEWER,
    ),
    Kind.REMOVAL: Wording(
        one="A rule is erasing 1 value. If it is a secret, revoke it",
        many="A rule is erasing {count} values. Revoke any that are secrets",
        role=Role.COMPLIANCE,
    ),
    Kind.REAPPEARED: Wording(
        one="What 1 erasure removed has come back",
        many="What {count} erasures removed has come back",
        role=Role.COMPLIANCE,
    ),
    Kind.IN_SESSION: Wording(
        one="What 1 erasure removed is in a session's title or metadata",
        many="What {count} erasures removed is in sessions' titles or metadata",
        role=Role.COMPLIANCE,
    ),
    Kind.WATCH_LAPSED: Wording(
        one="1 erasure is no longer watched, as the watch's key is lost",
        many="{count} erasures are no longer watched, as the watch's key is lost",
        role=Role.COMPLIANCE,
    ),
    Kind.HOLD_BREACHED: Wording(
        one="1 item under a legal hold was removed outside the console",
        many="{count} items under a legal hold were removed outside the console",
        role=Role.COMPLIANCE,
    ),
    Kind.REQUEST_DUE: Wording(
        one="1 request is nearly due",
        many="{count} requests are nearly due",
        role=Role.COMPLIANCE,
    ),
    Kind.STORE_FULL: Wording(
        one="1 store is nearly full",
        many="{count} stores are nearly full",
        role=Role.VIEWER,
    ),
    Kind.SYNC_FAILING: Wording(
        one="The sync has been failing for 15 minutes",
        many="The sync has been failing for 15 minutes, for {count} stores",
        role=Role.VIEWER,
    ),
    Kind.UNFINISHED: Wording(
        one="1 piece of work was left unfinished",
        many="{count} pieces of work were left unfinished",
        role=Role.EDITOR,
    ),
}


def sentence(alerts: Sequence[Alert]) -> str:
    """Tells of one alert, or of several of one kind together."""
    kind = Kind(alerts[0].kind)
    count = sum(alert.count for alert in alerts)
    if kind == Kind.SYNC_FAILING:
        # Each counts the same stores again.
        count = alerts[-1].count
    said = WORDINGS[kind].one if count == 1 else WORDINGS[kind].many.format(count=f"{count:,}")
    about = {name for alert in alerts for name in alert.about.split()}
    labels = [label for name, label in KINDS.items() if name in about]
    if labels:
        said += f" ({', '.join(labels)})"
    return said


def shown_to(role: int) -> list[Kind]:
    return [kind for kind, wording in WORDINGS.items() if role >= wording.role]
