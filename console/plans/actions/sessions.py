"""Changing a session's title and metadata, and deleting a session with its transcript."""

from contextlib import suppress

from console.api.errors import ApiError, NotFound, Refused
from console.db.transactions import write_transaction
from console.mirror import purge, sessions
from console.models import Attachment, Role, Session
from console.plans.actions.base import Action, Halt


class _SessionAction(Action):
    def explain(self, error: ApiError) -> Halt | None:
        if not isinstance(error, Refused):
            return None
        session = self.api.session(self.step.result_id)
        if session.status in sessions.ACTIVE:
            return Halt("running", "The session is running. Try again when it has stopped.")
        if session.archived_at:
            return Halt("archived", "The session is archived, and the API refused to change it.")
        return None


class UpdateSession(_SessionAction):
    role = Role.COMPLIANCE

    def send(self) -> None:
        sessions.keep([self.api.update_session(self.step.result_id, self.step.payload)])


class DeleteSession(_SessionAction):
    role = Role.ADMIN

    def send(self) -> None:
        with suppress(NotFound):
            self.api.delete_session(self.step.result_id)
        self._forget()

    def happened(self) -> bool:
        try:
            self.api.session(self.step.result_id)
        except NotFound:
            self._forget()
            return True
        return False

    def _forget(self) -> None:
        with write_transaction():
            Session.objects.filter(id=self.step.result_id).update(title="", status="", gone=True)
            Attachment.objects.filter(session_id=self.step.result_id).update(mount_path="")
            purge.owe_scrub()
