"""What `undo_session` and `restore_store` share."""

from functools import partial

from console.budget import Priority
from console.management.planning import PlanCommand
from console.undo.drafting import Drafter


class ReversingCommand(PlanCommand):
    def drafter(self) -> Drafter:
        return Drafter(Priority.TASK, partial(self.progress, "Reading stores"))

    def name_unread(self, drafter: Drafter) -> None:
        if drafter.list_error:
            self.say(f"Incomplete: the stores could not be listed. {drafter.list_error}")
        for store_id, reason in drafter.unread.items():
            self.say(f"Incomplete: {store_id} could not be read. {reason}")
