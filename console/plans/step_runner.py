"""Carries out one step: the budget's turn, a fresh read, the audit row, then the write."""

import time
from collections.abc import Iterable
from contextlib import suppress

from django.conf import settings
from django.utils import timezone

from console import actors, audit_log
from console.api.client import Reader
from console.api.errors import ApiError, Down, Passing, RateLimited, Refused, Unavailable
from console.db.leases import Held
from console.db.transactions import write_transaction
from console.models import Plan, Role, Step
from console.models.plans import OPEN_STEPS
from console.plans import actions, guards, kinds, outages, sharing, typed_text
from console.plans.actions.base import CONFLICT, REFUSED, Action, Halt, Skip

READ_ONLY = "This console is read-only (CONSOLE_READ_ONLY), so nothing can be changed."
UNKNOWN = "It is not known whether the change was made, so look before you try again."
_PUT_BACK = "The change could not be completed as planned, so this was put back."
_STALE_SECONDS = 1.0
_RESULT = ("state", "code", "reason", "request_id", "version_id", "result_id", "result_version_id")


def refusal(actor: str, needed: Role) -> str | None:
    """Why this actor may not make a change that needs this role, if there is a reason."""
    if settings.CONSOLE_READ_ONLY:
        return READ_ONLY
    if actors.role_of(actor) < needed:
        return f"This needs the {needed.label} role."
    return None


class StepRunner:
    """One attempt at a plan, under its lease. Its methods raise `Passing` if the plan should wait."""

    def __init__(self, plan: Plan, api: Reader, lease: Held) -> None:
        self.plan = plan
        self.kind = kinds.of(plan)
        self.api = api
        self._lease = lease
        # The API's own words for the last refusal. They can quote a path, so they are never stored.
        self.detail = ""
        self.made_progress = False

    def cancelled(self) -> bool:
        return Plan.objects.filter(id=self.plan.id, cancelled=True).exists()

    def waits_for(self, error: ApiError) -> bool:
        if self.kind.interactive or not isinstance(error, Passing):
            return False
        return outages.may_wait(self.plan.waiting_since) and not self.cancelled()

    def perform(self, step: Step) -> None:
        action = actions.for_step(self.plan, step, self.api)
        try:
            self._attempt(action)
        except Halt as halt:
            self.end(step, halt)
        except ApiError as error:
            if self.waits_for(error):
                raise
            step.request_id = error.request_id or step.request_id
            cause = self._explain(action, error)
            if step.state == Step.State.SENT and sharing.hand_over(step, self.plan):
                # Not saved, as the step stays open. It is why this plan does no more for the memory.
                step.code = cause.code
                step.reason = f"{cause.reason} {UNKNOWN}"
            else:
                self.end(step, cause)
        else:
            self._note_progress()
            self.end(step)

    def obstacle(self, step: Step) -> Halt | None:
        """What would stop the step if it ran now. Nothing is written."""
        action = actions.for_step(self.plan, step, self.api)
        try:
            self._check_role(action)
            if action.prepare():
                self._ask_guards(action)
                action.confirm()
        except Halt as halt:
            return halt
        except ApiError as error:
            if self.waits_for(error):
                raise
            return self._explain(action, error)
        return None

    def end(self, step: Step, halt: Halt | None = None) -> None:
        if halt and step.state == Step.State.SENT:
            # Whatever stopped it, the write may have been made.
            halt = Halt("unknown", f"{halt.reason} {UNKNOWN}")
        # A first try that failed has replaced the reason that the step was made with.
        why_put_back = step.reason or _PUT_BACK
        step.state = halt.state if halt else Step.State.DONE
        step.code = halt.code if halt else ""
        step.reason = halt.reason if halt else ""
        fields = list(_RESULT)
        # Kept text is not saved again, as an erasure may have withdrawn it meanwhile.
        if not (halt and self.kind.keeps_typed_text):
            typed_text.wipe(step)
            fields += typed_text.FIELDS
        with write_transaction():
            step.save(update_fields=fields)
            if step.puts_back and not halt:
                undone = Step.objects.filter(id=step.puts_back)
                undone.update(state=Step.State.PUT_BACK, code="put_back", reason=why_put_back)
        if step.action != Step.Action.REPLAN:
            self._audit(step, step.state)

    def _note_progress(self) -> None:
        self.made_progress = True
        if self.plan.waiting_since:
            self.plan.waiting_since = None
            with write_transaction():
                self.plan.save(update_fields=["waiting_since"])

    def _attempt(self, action: Action) -> None:
        step = action.step
        transport = self.api.transport
        if step.state == Step.State.SENT and self._landed(action):
            return
        for attempt in range(1, transport.retries.attempts + 1):
            resent = step.state == Step.State.SENT
            try:
                self._send(action)
                return
            except Passing as error:
                if not resent and not isinstance(error, Unavailable):
                    self._unsend(step)
                # The pause can be long, and only a plan that waits says so.
                if isinstance(error, RateLimited | Down) and self.waits_for(error):
                    raise
                time.sleep(transport.backoff(attempt))
                if step.state == Step.State.SENT and self._landed(action):
                    return
                if attempt == transport.retries.attempts:
                    raise
            except (Halt, ApiError):
                # The earlier write may have landed just now, and be the cause.
                if resent and action.happened():
                    return
                step.state = Step.State.PENDING
                raise

    def _unsend(self, step: Step) -> None:
        """Notes that a write certainly did not happen."""
        if step.state == Step.State.SENT:
            step.state = Step.State.PENDING
            with write_transaction():
                Step.objects.filter(id=step.id, state=Step.State.SENT).update(state=step.state)

    def _landed(self, action: Action) -> bool:
        """After a lost reply: True if the write happened, and False if it may be sent again."""
        if action.happened():
            return True
        if not action.repeatable:
            raise Halt("api", f"{Unavailable.summary}.")
        return False

    def _send(self, action: Action) -> None:
        self._check_role(action)
        self._drop_withdrawn(action.step)
        if not action.prepare():
            return
        self._ask_guards(action)
        # A turn can be many seconds away, and what was read before it would be stale.
        with self.api.transport.turns_taken(reads=action.rereads()):
            self._check_role(action)
            action.confirm()
            confirmed_at = time.monotonic()
            self._lease.confirm()
            self._mark_sent(action.step)
            self._audit(action.step, "started")
            # The database keeps writers waiting while its files are rewritten.
            if time.monotonic() - confirmed_at > _STALE_SECONDS:
                action.confirm()
            self._ask_guards(action)
            action.send()
        action.step.request_id = self.api.transport.request_id

    def _drop_withdrawn(self, step: Step) -> None:
        dropped = sharing.drop_withdrawn(step)
        # A try that the API turned away has left each of them a row that awaits its outcome.
        if step.sent_at:
            self._audit_for(dropped, step, Step.State.SKIPPED)

    def _check_role(self, action: Action) -> None:
        if reason := refusal(self.plan.actor, max(action.role, self.kind.role)):
            raise Halt("not_allowed", reason)

    def _ask_guards(self, action: Action) -> None:
        guards.enforce(guards.Change(self.kind, action.step, action.new))
        sharing.check(action.step)

    def _mark_sent(self, step: Step) -> None:
        sent_at = step.sent_at or timezone.now()
        with write_transaction():
            row = Step.objects.filter(id=step.id, state__in=OPEN_STEPS)
            if not row.update(state=Step.State.SENT, sent_at=sent_at, version_id=step.version_id):
                typed_text.wipe(step)
                raise Skip(CONFLICT, typed_text.WITHDRAWN)
        step.state = Step.State.SENT
        step.sent_at = sent_at

    def _explain(self, action: Action, error: ApiError) -> Halt:
        if action.step.state == Step.State.SENT:
            return Halt("api", str(error))
        self.detail = error.detail or self.detail
        with suppress(ApiError):
            if halt := action.explain(error):
                return halt
        return Halt(REFUSED if isinstance(error, Refused) else "api", str(error))

    def _audit(self, step: Step, outcome: str) -> None:
        self._audit_for(sharing.plans_of(step), step, outcome)

    def _audit_for(self, plans: Iterable[Plan], step: Step, outcome: str) -> None:
        memory_id = step.memory_id
        target = ""
        if step.action == Step.Action.CREATE:
            memory_id = step.result_id
        elif not memory_id:
            target = step.result_id
        for plan in plans:
            audit_log.record(
                plan.actor,
                step.action,
                outcome=outcome,
                store_id=step.store_id or step.result_id,
                memory_id=memory_id,
                version_id=step.version_id or step.result_version_id or step.base_id,
                target=target,
                plan_id=plan.id,
                step_id=step.id,
                reference=plan.reference,
                request_id=step.request_id,
            )
