"""Commands that preview a plan, and carry it out when told to."""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence

from console.management.base import ApiCommand
from console.models import Memory, Step
from console.plans import executor
from console.plans.draft import Draft
from console.thread_pool import batches

# A worker may take the plan first, and then the command waits for it.
_WAIT = 24 * 3600


class PlanCommand(ApiCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--apply", action="store_true", help="make the changes; without it, only preview")

    def carry_out(self, draft: Draft, *, apply: bool, complete: bool = True) -> None:
        """Prints each step and exits. `complete` is false if the planner could not see everything."""
        steps: Sequence[Step] = draft.steps
        if apply and steps:
            plan = executor.propose(draft, by=self.actor)
            executor.release(plan, by=self.actor)
            executor.run(
                plan, wait=_WAIT, progress=lambda done, total: self.progress("Applying", done, total)
            )
            steps = list(plan.steps.order_by("id"))
            self.say(f"The result is at {plan.get_absolute_url()} in the console.")
        for batch in batches(zip(steps, draft.steps, strict=True)):
            paths = dict(
                Memory.objects.filter(id__in={s.memory_id for s, _ in batch}).values_list("id", "path")
            )
            for step, planned in batch:
                what = planned.path or paths.get(step.memory_id) or ""
                self.show(
                    "  ".join(filter(None, [step.state, step.action, step.memory_id, what, step.reason]))
                )
        counts = Counter(step.state for step in steps)
        self.say(
            ", ".join(f"{count:,} {state}" for state, count in counts.items()) or "There is nothing to do."
        )
        if steps and not apply:
            self.say("Nothing was changed. Add --apply to do it.")
        self.finish(complete=complete and set(counts) <= {Step.State.DONE, Step.State.PENDING})
