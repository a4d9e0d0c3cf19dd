"""How far a plan has come, and whether it reached its aim."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, QuerySet

from console.models import Leftover, Plan, Step
from console.models.plans import OPEN_STEPS, SETTLED_STEPS


@dataclass
class Result:
    plan: Plan
    # The API's own words for the last refusal.
    detail: str = ""

    @property
    def steps(self) -> QuerySet[Step]:
        """A step that has put another back is left out, as that one's state says so."""
        return self.plan.steps.exclude(puts_back__isnull=False, state=Step.State.DONE)

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(dict(self.steps.values_list("state").annotate(count=Count("*")).order_by()))

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def finished(self) -> int:
        return self.total - sum(self.counts[state] for state in OPEN_STEPS)

    @property
    def tally(self) -> str:
        """Such as "38 done, 2 skipped"."""
        ended = [state for state in Step.State if state not in OPEN_STEPS]
        shown = [state for state in ended if self.counts[state] or state == Step.State.DONE]
        return ", ".join(f"{self.counts[state]:,} {state.label.lower()}" for state in shown)

    @property
    def ended(self) -> bool:
        return self.plan.state == Plan.State.ENDED

    @property
    def waiting(self) -> bool:
        return not self.ended and self.plan.waiting_since is not None

    @property
    def read_back(self) -> QuerySet[Leftover]:
        """What the API showed to be left, beyond the steps that did not succeed."""
        return self.plan.leftovers.filter(of_step=False).order_by("id")

    @property
    def complete(self) -> bool:
        all_done = sum(self.counts[state] for state in SETTLED_STEPS) == self.total
        return self.ended and all_done and not self.read_back.exists()

    @cached_property
    def first_problem(self) -> Step | None:
        return self.plan.steps.exclude(state__in=[*SETTLED_STEPS, *OPEN_STEPS]).order_by("id").first()

    @cached_property
    def first(self) -> Step:
        return self.plan.steps.earliest("id")
