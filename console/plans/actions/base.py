"""What the executor needs from each kind of step."""

from abc import ABC, abstractmethod
from typing import ClassVar

from console.api.errors import ApiError
from console.api.writer import Writer
from console.models import Plan, Role, Step

CONFLICT = "conflict"
PATH_TAKEN = "path_taken"
REFUSED = "refused"
ARCHIVED = "This store is archived, so its memories and details can no longer be changed."


class Halt(Exception):
    """Ends a step without success. The reason is stored, so it never quotes a path or text."""

    state = Step.State.FAILED

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code, self.reason = code, reason


class Skip(Halt):
    state = Step.State.SKIPPED


class Action(ABC):
    role: ClassVar[Role] = Role.EDITOR
    # Whether sending it again is harmless when `happened` finds no sign of the first time.
    repeatable: ClassVar[bool] = True

    def __init__(self, plan: Plan, step: Step, api: Writer) -> None:
        self.plan, self.step, self.api = plan, step, api

    def prepare(self) -> bool:
        """Makes the reads that come before the write. False if no write is needed."""
        return True

    @abstractmethod
    def send(self) -> None:
        """Makes the write and puts the reply in the mirror."""

    def happened(self) -> bool:
        """After a lost reply: whether the write took effect. If so, it updates the mirror."""
        return False

    def explain(self, error: ApiError) -> Halt | None:
        """A more exact cause than the error's own, if there is one."""
        return None
