from argparse import ArgumentParser
from functools import partial
from typing import Any

from console import budget
from console.api.errors import ApiError
from console.budget import Priority
from console.management.planning import PlanCommand
from console.mirror import sessions
from console.undo import session
from console.undo.drafting import Drafter


class Command(PlanCommand):
    help = "Reverses what a session wrote, and keeps what others wrote."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("session", metavar="ID")

    def run(self, **options: Any) -> None:
        drafter = Drafter(Priority.TASK, partial(self.progress, "Reading stores"))
        draft = session.plan(options["session"], drafter)
        self.report_unread(drafter.outcome)
        if draft.facts["status_unknown"]:
            self.say("Warning: the API could not say whether the session has ended.")
        if draft.facts["can_write"]:
            self.say("Warning: the session has not ended, so it can still write.")
        if draft.facts["past_retention"]:
            self.say("Warning: the session is over 30 days old. Writes that have expired cannot be found.")
        self._name_readers(options["session"])
        self.carry_out(draft, apply=options["apply"], complete=drafter.outcome.complete)

    def _name_readers(self, session_id: str) -> None:
        since = sessions.first_writes(session_id)
        try:
            for store_id in since:
                sessions.refresh(store_id, budget.get_client(Priority.TASK))
        except ApiError as error:
            self.say(f"Warning: the list of sessions that may have read it is incomplete. {error}")
        for reader in sessions.possible_readers(session_id, since):
            self.say(f"May have read it: {reader.id}  {reader.agent_name}".strip())
