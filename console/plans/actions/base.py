"""What the executor needs from each kind of step."""

from abc import ABC, abstractmethod
from typing import ClassVar

from console.api.errors import ApiError
from console.api.writer import Writer
from console.models import Plan, Role, Step
from console.plans.sources import Resolved

CONFLICT = "conflict"
PATH_TAKEN = "path_taken"
REFUSED = "refused"
ARCHIVED = "This store is archived, so its memories and details can no longer be changed."


class Halt(Exception):
    """Ends a step without success. The reason is stored, so it never quotes a path or text."""

    state = Step.State.FAILED

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code
        self.reason = reason


class Skip(Halt):
    state = Step.State.SKIPPED


CANCELLED = Skip("cancelled", "The plan was cancelled.")


class Action(ABC):
    role: ClassVar[Role] = Role.EDITOR
    # Whether sending it again is harmless when `happened` finds no sign of the first time.
    repeatable: ClassVar[bool] = True
    # The text and path to write, once `prepare` has worked them out.
    new = Resolved()

    def __init__(self, plan: Plan, step: Step, api: Writer) -> None:
        self.plan = plan
        self.step = step
        self.api = api

    def prepare(self) -> bool:
        """Works out what to write, before waiting for the budget's turn. False if no write is needed."""
        return True

    def rereads(self) -> int:
        """How many reads `confirm` makes."""
        return 0

    def confirm(self) -> None:  # noqa: B027 - most actions have nothing to confirm
        """Makes the reads that must come right before the write, and raises `Halt` to call it off."""

    @abstractmethod
    def send(self) -> None:
        """Makes the write and puts the reply in the mirror."""

    def happened(self) -> bool:
        """After a lost reply: whether the write took effect. If so, it updates the mirror."""
        return False

    def explain(self, error: ApiError) -> Halt | None:
        """A more exact cause than the error's own, if there is one."""
        return None
