"""Where a case stands, and who it waits for."""

from dataclasses import dataclass, replace
from typing import Any

from console.erasure import dreams, no_match
from console.models import Erasure

State = Erasure.State

WAITS_FOR = {
    "compliance": "Compliance",
    "admin": "An admin",
    "console": "The console",
    "api": "The API",
    "dream": "A dream",
    "hold": "A legal hold",
}


@dataclass(frozen=True)
class Standing:
    # A fixed word, for scripts.
    status: str
    label: str
    tone: str = ""
    # A key of `WAITS_FOR`, or empty if nothing is left to do.
    waits_for: str = ""

    @property
    def waits_for_label(self) -> str:
        return WAITS_FOR.get(self.waits_for, "")


def standing_of(case: Erasure, *, is_unfinished: bool = False, is_back: bool = False) -> Standing:
    if case.state == State.FINISHED and case.receipt:
        standing = _by_receipt(case, case.receipt, is_unfinished=is_unfinished)
    else:
        standing = _by_state(case)
    if is_back:
        return Standing("reappeared", "Reappeared", "bad", standing.waits_for or "compliance")
    return standing


def _by_state(case: Erasure) -> Standing:
    standing = Standing(case.state, case.get_state_display())
    if case.batch_approver:
        return replace(standing, label="Approved", tone="accent", waits_for="console")
    if case.state == State.PREVIEW:
        return replace(standing, tone="warn", waits_for="compliance")
    if case.state == State.APPROVAL:
        return replace(standing, tone="warn", waits_for="admin")
    if case.state == State.ANSWERED:
        return replace(standing, tone="ok")
    if case.state not in Erasure.MOVING:
        return standing
    if case.waiting_since:
        return replace(standing, tone="accent", waits_for="api")
    if case.waiting_reason == dreams.RUNNING:
        return replace(standing, tone="accent", waits_for="dream")
    return replace(standing, tone="accent", waits_for="console")


def _by_receipt(case: Erasure, receipt: dict[str, Any], *, is_unfinished: bool) -> Standing:
    is_complete = receipt["status"] == "complete"
    if not is_unfinished:
        if not is_complete:
            return Standing("incomplete", "Incomplete")
        if "hits" in receipt and not any(receipt["hits"]):
            return Standing("complete", "Nothing matched", "warn")
        return Standing("complete", "Complete", "ok")
    incomplete = Standing("incomplete", "Incomplete", "bad", "compliance")
    if case.facts.get("hold_released"):
        return replace(incomplete, label="Hold released")
    if is_complete:
        if case.facts.get("needs_confirming"):
            return Standing("complete", no_match.label(case), "warn", "compliance")
        found_again = any(check["remaining"] for check in receipt["checks"])
        return replace(
            incomplete, label="A check found it again" if found_again else "A check was incomplete"
        )
    is_held = receipt["remaining"] and all(item.get("holds") for item in receipt["remaining"])
    if is_held and not receipt["problems"] and not receipt["unread_stores"]:
        return replace(incomplete, waits_for="hold")
    return incomplete
