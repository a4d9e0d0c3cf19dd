"""The registry of plan kinds: what a feature tells the executor about its plans."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Protocol, TypeVar, cast

from console.api.client import Reader
from console.models import Leftover, Plan, Role, Step
from console.plans import heads
from console.plans.draft import Draft

Facts = TypeVar("Facts")
Kind = TypeVar("Kind", bound="type[PlanKind[Any]]")


@dataclass
class ReadBack:
    """What the API shows once the steps have run. The executor runs any repairs, and then asks again."""

    leftovers: list[Leftover] = field(default_factory=list)
    repairs: list[Step] = field(default_factory=list)


class Replanner(Protocol):
    def next_steps(self) -> list[Step]:
        """The steps that are needed as things stand now. An empty list ends the marker step.

        They are unsaved, except those that `sharing.save` has made for other plans too.
        """


class PlanKind(Generic[Facts]):
    """Subclass it with the TypedDict of the plan's facts, and register it from the feature's `hooks`."""

    name: ClassVar[str]
    label: ClassVar[str]
    template: ClassVar[str] = "work/plan.html"
    # The least role for the plan as a whole. A step's action may need more.
    role: ClassVar[Role] = Role.EDITOR
    # The person is at a form that still has their draft. So it fails at once and leaves nothing behind.
    interactive: ClassVar[bool] = False
    # Its feature runs it and reports on it, so the worker and the list of unfinished work leave it alone.
    managed: ClassVar[bool] = False
    # An update means the memory, whatever its path has become, so the head need not be read first.
    follows_renames: ClassVar[bool] = False
    # Typed text and names outlive a step that did not succeed, for Retry, while the plan is unfinished.
    keeps_typed_text: ClassVar[bool] = False
    # Its preview lets the person untick single steps. Such steps have no group.
    optional_steps: ClassVar[bool] = False
    # Undo needs the heads that its updates replace, so the trash keeps them.
    keeps_replaced_heads: ClassVar[bool] = False
    # It takes text away for good, so where deleting is barred it may not even write a new version.
    erases: ClassVar[bool] = False
    # One step may stand for several of its plans. See `sharing`.
    shares_steps: ClassVar[bool] = False

    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    @property
    def facts(self) -> Facts:
        return cast(Facts, self.plan.facts)

    def url(self) -> str:
        return self.plan.get_absolute_url()

    def context(self) -> dict[str, Any]:
        """What the kind's template needs beyond what every plan's page has."""
        return {}

    def opening_step(self) -> Step | None:
        """A step of a long plan that runs at once, while the person still has their text on screen."""
        return None

    def is_slow_to_check(self) -> bool:
        """Whether checking the result takes too long for a page, however few the steps are."""
        return False

    def outlasts_cancelling(self, step: Step) -> bool:
        """Whether the step runs even after a cancel or a failure, as it completes what others did."""
        return False

    def read_back(self, api: Reader) -> ReadBack:
        """Checks the person's aim against the API. Steps that did not succeed are reported anyway."""
        if self.interactive or self.managed or self.plan.cancelled:
            return ReadBack()
        return ReadBack(heads.writes_that_no_longer_stand(self.plan, api))

    @property
    def plans_again(self) -> bool:
        """Whether Retry leads to a new preview from `plan_again`, and does not run the failed steps again."""
        return False

    def plan_again(self) -> Draft:
        raise NotImplementedError

    def replanner(self, marker: Step, api: Reader) -> Replanner:
        """For a kind whose plans have `REPLAN` steps."""
        raise NotImplementedError


_kinds: dict[str, type[PlanKind[Any]]] = {}


def register(kind: Kind) -> Kind:
    _kinds[kind.name] = kind
    return kind


def register_interactive(name: str, label: str, *, follows_renames: bool = False) -> None:
    """Registers a change that a form makes while the person waits."""
    options = {"name": name, "label": label, "interactive": True, "follows_renames": follows_renames}
    register(type(name, (PlanKind,), options))


def of(plan: Plan) -> PlanKind[Any]:
    return _kinds[plan.kind](plan)


def registered() -> list[type[PlanKind[Any]]]:
    return list(_kinds.values())


def managed_names() -> list[str]:
    return [name for name, kind in _kinds.items() if kind.managed]
