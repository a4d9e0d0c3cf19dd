"""Commands that preview a plan, and carry it out when told to."""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial

from console import budget
from console.budget import Priority
from console.management.base import ApiCommand
from console.mirror import old_paths
from console.models import Memory, Plan, Step
from console.plans import executor
from console.plans.draft import Draft
from console.thread_pool import batches


class PlanCommand(ApiCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--apply", action="store_true", help="make the changes; without it, only preview")

    def carry_out(self, draft: Draft, *, apply: bool, complete: bool = True) -> None:
        """Prints each step and exits. `complete` is false if the planner could not see everything."""
        if apply and draft.steps:
            self.apply(executor.propose(draft, by=self.actor), complete=complete)
            return
        executor.hold_back(draft)
        counts = self._list(draft.steps, {})
        if draft.steps:
            self.say("Nothing was changed. Add --apply to do it.")
        self.finish(complete=complete and set(counts) <= {Step.State.PENDING, Step.State.LEFT_OUT})

    def apply(self, plan: Plan, *, complete: bool = True) -> None:
        """Runs the plan and prints the result."""
        # Steps lose their paths as they end.
        paths = dict(plan.steps.values_list("id", "path"))
        executor.release(plan, by=self.actor)
        result = executor.finish(plan, progress=partial(self.progress, "Applying"), on_wait=self.say_waiting)
        self.say(f"The result is at {plan.get_absolute_url()} in the console.")
        self._list(result.steps.defer("content").order_by("id"), paths)
        for leftover in result.read_back:
            self._row("left", leftover.store_id, leftover.memory_id, leftover.version_id, leftover.reason)
        self.finish(complete=complete and result.complete)

    def _list(self, steps: Iterable[Step], planned_paths: Mapping[int, str | None]) -> Counter[str]:
        counts = Counter[str]()
        for batch in batches(steps):
            memories = Memory.objects.filter(id__in={step.result_id or step.memory_id for step in batch})
            checked = old_paths.check_memories(memories, budget.get_client(Priority.TASK))
            paths = {memory.id: memory.path for memory in checked.items}
            for step in batch:
                path = step.path or planned_paths.get(step.id) or paths.get(step.result_id or step.memory_id)
                self._row(step.state, step.action, step.memory_id, path, step.reason)
                counts[step.state] += 1
        summary = ", ".join(f"{count:,} {state.replace('_', ' ')}" for state, count in counts.items())
        self.say(summary or "There is nothing to do.")
        return counts

    def _row(self, *cells: str | None) -> None:
        self.show("  ".join(filter(None, cells)))
