"""Starting a session, and starting or cancelling a dream. The API would do each of these twice."""

from datetime import timedelta
from itertools import takewhile

from console.api.client import items
from console.api.errors import ApiError, Forbidden, NotFound
from console.mirror import sessions
from console.models import Step
from console.plans.actions.base import Action, Halt

NO_DREAMS = (
    "Dreams are a research preview, and this organisation or key does not have access to them. "
    "Ask Anthropic for access. Everything else in the console works without it."
)
_CLOCK_MARGIN = timedelta(minutes=1)


class CreateSession(Action):
    """After a lost reply nothing tells this session from one of production's, so the result is unknown."""

    repeatable = False

    def send(self) -> None:
        session = self.api.create_session(self.step.payload)
        self.step.result_id = session.id
        sessions.keep([session])


class StartDream(Action):
    repeatable = False

    def send(self) -> None:
        self.step.result_id = self.api.create_dream(store_id=self.step.store_id, **self.step.payload).id

    def happened(self) -> bool:
        assert self.step.sent_at
        since = self.step.sent_at - _CLOCK_MARGIN
        asked = self.step.payload
        ours = (self.step.store_id, set(asked["session_ids"]), asked["model"])
        for dream in takewhile(lambda dream: dream.created_at >= since, items(self.api.dreams())):
            same = (dream.input_store_id, set(dream.session_ids), dream.model) == ours
            if same and not Step.objects.filter(result_id=dream.id).exists():
                self.step.result_id = dream.id
                return True
        return False

    def explain(self, error: ApiError) -> Halt | None:
        if isinstance(error, NotFound):
            return Halt(
                "missing", "One of the sessions, or the store, does not exist. Check the session ids."
            )
        return Halt("no_dreams", NO_DREAMS) if isinstance(error, Forbidden) else None


class CancelDream(Action):
    repeatable = False

    def prepare(self) -> bool:
        self.step.result_id = self.step.payload["dream_id"]
        return True

    def send(self) -> None:
        self.api.cancel_dream(self.step.result_id)

    def happened(self) -> bool:
        self.prepare()
        return self.api.dream(self.step.result_id).status == "canceled"

    def explain(self, error: ApiError) -> Halt | None:
        ended = self.api.dream(self.step.result_id).ended
        return Halt("ended", "The dream had already ended.") if ended else None
