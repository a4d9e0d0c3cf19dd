"""A plan's last step: it plans again where an agent wrote first, and then reads the result back."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from console.api.client import Reader
from console.budget import Priority
from console.db.transactions import write_transaction
from console.mirror import live, store_list, sync
from console.models import Memory, Plan, Step, Store, Version
from console.models.plans import SETTLED_STEPS
from console.plans import catching_up, executor, heads, typed_text
from console.plans.actions.base import CONFLICT, Halt
from console.replace import planners, steps
from console.replace.replacement import Replacement
from console.replace.scope import Scope
from console.thread_pool import parallel

STILL_THERE = "It has the old text in a line that was written after the preview."
# The code of a check that ran, and found the aim not reached.
SHORT = "short"
_NOT_ALL = "Some memories still have the old text."
_UNREAD = "Not every store could be read, so more memories may have the old text."
_PLANNED_AGAIN = "planned_again"
# The second is for a step whose turn did not come, as the one before it met a conflict.
_WORTH_ANOTHER_TRY = (CONFLICT, "stopped", _PLANNED_AGAIN)

# Plans a step's change on a newer head. None if that head does not need it.
Rebase = Callable[[Step, Version], Step | None]


def after_conflicts(plan: Plan, api: Reader, rebase: Rebase) -> list[Step]:
    """New steps for the memories that were written to before their step's turn."""
    last = {step.memory_id: step for step in steps.updates(plan)}
    due = [
        step for step in last.values() if step.code in _WORTH_ANOTHER_TRY and not typed_text.is_wiped(step)
    ]
    again = []
    for step in due:
        # Meeting the conflict has brought the memory up to date in the mirror.
        memory = Memory.objects.filter(id=step.memory_id, deleted_at=None).first()
        if memory is None:
            steps.mark(step, Step.State.LEFT_OUT, "deleted", heads.DELETED_SINCE)
        else:
            live.fetch_texts(Version.objects.filter(id=memory.head_id), api)
            for head in steps.with_texts([memory.head_id or ""]).values():
                again += _succeed(step, rebase(step, head))
        with write_transaction():
            step.save(update_fields=["state", "code", "reason"])
    return again


def _succeed(step: Step, successor: Step | None) -> list[Step]:
    """Marks the step according to what takes its place, and returns that if it can run."""
    if successor is None:
        steps.mark(step, Step.State.LEFT_OUT, "needless", "Someone else changed those lines meanwhile.")
        return []
    if successor.state != Step.State.PENDING:
        steps.mark(step, Step.State.HELD, successor.code, successor.reason)
        return []
    successor.plan = step.plan
    steps.mark(
        step, Step.State.LEFT_OUT, _PLANNED_AGAIN, "It was written to meanwhile, so it was planned again."
    )
    return [successor]


class Check:
    def __init__(self, plan: Plan, check: Step, api: Reader) -> None:
        self._plan = plan
        self._api = api
        self._replacement = Replacement.from_data(check.payload)
        self._scope = Scope(**check.payload["scope"])
        self._just_read = check.payload.get("just_read", False)

    def next_steps(self) -> list[Step]:
        if again := after_conflicts(self._plan, self._api, self._rebase):
            return again
        updates = steps.updates(self._plan)
        failed = {step.memory_id for step in updates if step.state not in SETTLED_STEPS}
        done = [step for step in updates if step.state == Step.State.DONE]
        self._read(done)
        self._catch_up(done)
        left = [
            [head.store_id, head.memory_id] for head in self._holders(updates) if head.memory_id not in failed
        ]
        self._plan.facts["left"] = left
        with write_transaction():
            self._plan.save(update_fields=["facts"])
        # A step that does not succeed keeps its typed text, which Retry needs.
        if left or failed:
            raise Halt(SHORT, _NOT_ALL)
        if not self._scope.coverage().complete:
            raise Halt(SHORT, _UNREAD)
        return []

    def _rebase(self, step: Step, head: Version) -> Step | None:
        """Only lines that the person approved are changed. Any that the agent added are reported."""
        approved = steps.ticked_lines([step])
        lines = self._replacement.lines_in(head.content or "")
        if numbers := [number for number, line in lines.items() if line in approved]:
            return steps.update(head, self._replacement, numbers, ticked=numbers)
        return None

    def _read(self, done: list[Step]) -> None:
        """Brings the memories that were changed up to date in the mirror."""
        by_store = defaultdict(list)
        for step in done:
            by_store[step.store_id].append(step.memory_id)

        def read_store(store_id: str) -> None:
            heads.read(store_id, by_store[store_id], self._api)
            live.fetch_texts(Version.objects.filter(Version.CURRENT, store_id=store_id), self._api)

        parallel(read_store, by_store)

    def _catch_up(self, done: list[Step]) -> None:
        """Reads what has been written since the preview. A store that fails shows in the coverage."""
        stores = self._scope.stores()
        # A first sync that is under way can take an hour, and is the worker's job.
        skipped = {store.id for store in stores if not store.synced}
        if self._just_read:
            stores = Store.objects.filter(id__in={step.store_id for step in done})
        elif not self._scope.named_store_ids():
            store_list.refresh(self._api)
        # So that a plan which had to wait goes on where it was.
        if ended := max((step.sent_at for step in done if step.sent_at), default=None):
            stores = stores.exclude(caught_up_at__gt=ended)
        todo = [store for store in stores.all() if store.id not in skipped]
        priority = Priority.TASK if len(todo) > executor.SMALL else Priority.PAGE
        catching_up.wait_out(sync.stores(todo, full=False, priority=priority))

    def _holders(self, updates: list[Step]) -> Iterator[Version]:
        """The heads that have the old text in a line where it should not be."""
        settled = planners.settled_lines(self._plan, self._replacement)
        planned = {step.memory_id for step in updates}
        for head, lines in self._scope.holders(self._replacement, also=planned):
            if not settled.get(head.memory_id, set()).issuperset(lines.values()):
                yield head
