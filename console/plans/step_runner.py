"""Carries out one step: the audit row first, then the write, and never a blind second write."""

import time
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings
from django.utils import timezone

from console import actors, audit_log
from console.api.client import Reader
from console.api.errors import ApiError, Refused, Unavailable
from console.db.leases import Held
from console.db.transactions import write_transaction
from console.models import Plan, Role, Step
from console.models.plans import OPEN_STEPS
from console.plans import actions
from console.plans.actions.base import CONFLICT, REFUSED, Action, Halt, Skip

READ_ONLY = "This console is read-only (CONSOLE_READ_ONLY), so nothing can be changed."
UNKNOWN = "It is not known whether the change was made, so look before you try again."
WIPED = {"wiped": True}

_RESULT = ("state", "code", "reason", "request_id", "version_id", "result_id", "result_version_id")
_TYPED = ("content", "path", "payload")


def refusal(actor: str, needed: Role) -> str | None:
    if settings.CONSOLE_READ_ONLY:
        return READ_ONLY
    return f"This needs the {needed.label} role." if actors.role_of(actor) < needed else None


@dataclass
class Run:
    """One attempt at a plan, under its lease."""

    plan: Plan
    api: Reader
    lease: Held
    # The API's own words for the last refusal. They can quote a path, so they are never stored.
    detail: str = ""

    def perform(self, step: Step) -> None:
        action = actions.for_step(self.plan, step, self.api)
        try:
            self._attempt(action)
        except Halt as halt:
            self.end(step, halt)
        except ApiError as error:
            step.request_id = error.request_id or step.request_id
            self.end(step, self._explain(action, error))
        else:
            self.end(step)

    def end(self, step: Step, halt: Halt | None = None) -> None:
        step.state = halt.state if halt else Step.State.DONE
        step.code, step.reason = (halt.code, halt.reason) if halt else ("", "")
        _wipe(step)
        with write_transaction():
            step.save(update_fields=(*_RESULT, *_TYPED))
        if step.action != Step.Action.ERASE:
            self._audit(step, step.state)

    def _attempt(self, action: Action) -> None:
        step, attempt = action.step, 0
        if step.state == Step.State.SENT and self._landed(action, Unavailable(), attempt):
            return None
        while True:
            attempt += 1
            resent = step.state == Step.State.SENT
            try:
                return self._send(action)
            except Unavailable as error:
                if step.state != Step.State.SENT:
                    raise
                time.sleep(self.api.transport.backoff(attempt))
                if self._landed(action, error, attempt):
                    return None
            except (Halt, ApiError):
                # The earlier write may have landed just now, and be the cause.
                if resent and action.happened():
                    return None
                step.state = Step.State.PENDING
                raise

    def _landed(self, action: Action, lost: Unavailable, attempt: int) -> bool:
        """After a lost reply: True if the write happened, and False if it may be sent again."""
        if action.happened():
            return True
        if not action.repeatable or attempt >= self.api.transport.retries.attempts:
            raise lost
        return False

    def _send(self, action: Action) -> None:
        step = action.step
        if reason := refusal(self.plan.actor, action.role):
            raise Halt("not_allowed", reason)
        if not action.prepare():
            return
        self.lease.confirm()
        sent_at = step.sent_at or timezone.now()
        with write_transaction():
            row = Step.objects.filter(id=step.id, state__in=OPEN_STEPS)
            if not row.update(state=Step.State.SENT, sent_at=sent_at, version_id=step.version_id):
                raise Skip(CONFLICT, "An erasure withdrew this step, as its text held a term.")
        step.state, step.sent_at = Step.State.SENT, sent_at
        self._audit(step, "started")
        action.send()
        step.request_id = self.api.transport.request_id

    def _explain(self, action: Action, error: ApiError) -> Halt:
        if action.step.state == Step.State.SENT:
            return Halt("unknown", f"{error} {UNKNOWN}")
        self.detail = error.detail or self.detail
        with suppress(ApiError):
            if halt := action.explain(error):
                return halt
        return Halt(REFUSED if isinstance(error, Refused) else "api", str(error))

    def _audit(self, step: Step, outcome: str) -> None:
        made_memory = step.action == Step.Action.CREATE
        audit_log.record(
            self.plan.actor,
            step.action,
            outcome=outcome,
            store_id=step.store_id or step.result_id,
            memory_id=step.result_id if made_memory else step.memory_id,
            version_id=step.version_id or step.result_version_id or step.base_id,
            target="" if step.memory_id or made_memory else step.result_id,
            plan_id=self.plan.id,
            reference=self.plan.reference,
            request_id=step.request_id,
        )


def _wipe(step: Step) -> None:
    """Drops what was typed, and notes that there was some, as such a step cannot be retried."""
    if step.content is not None or step.path is not None or step.payload:
        step.content, step.path, step.payload = None, None, WIPED | {"renamed": step.path is not None}
