"""Redacting one version."""

from console.api import records
from console.api.errors import ApiError, NotFound, Refused
from console.db import files
from console.db.transactions import write_transaction
from console.mirror import ingest, live, purge
from console.models import Memory, Role, Version
from console.plans.actions.base import REFUSED, Action, Halt

UNLISTED = "The API has not listed this memory's latest version yet, so it could not be checked."


class Redact(Action):
    role = Role.COMPLIANCE

    def prepare(self) -> bool:
        step = self.step
        if not step.version_id:
            step.version_id = self._deleted_version_id()
        is_head = Memory.objects.filter(id=step.memory_id, head_id=step.version_id, deleted_at=None)
        if is_head.exists():
            live.head(step.store_id, step.memory_id, self.api)
            if is_head.exists():
                raise Halt("head", "This is still the current version, which cannot be redacted.")
        return not Version.objects.filter(id=step.version_id, redacted_at__isnull=False).exists()

    def _deleted_version_id(self) -> str:
        live.settled_history(self.step.store_id, self.step.memory_id, self.api)
        if version := Version.objects.filter(memory_id=self.step.memory_id, operation="deleted").first():
            return version.id
        raise Halt("unlisted", UNLISTED)

    def send(self) -> None:
        try:
            redacted = self._keep(self.api.redact_version(self.step.store_id, self.step.version_id))
        except (Refused, NotFound):
            # Redacting twice may be an error, and an expired version lives on only in the trash.
            if self.happened():
                return
            raise
        if not redacted:
            raise Halt(REFUSED, "The API answered, but the version is not redacted.")

    def happened(self) -> bool:
        try:
            return self._keep(self.api.version(self.step.store_id, self.step.version_id, full=False))
        except NotFound:
            self.api.store(self.step.store_id)
            purge.expired([self.step.version_id], spare_trash=False)
            files.checkpoint()
            return True

    def _keep(self, version: records.Version) -> bool:
        ingest.versions(self.step.store_id, [version])
        if version.redacted_at:
            with write_transaction():
                row = Version.objects.filter(id=version.id, redacted_by="")
                row.update(redacted_by=self.plan.actor, reference=self.plan.reference)
        return version.redacted_at is not None

    def explain(self, error: ApiError) -> Halt | None:
        record = Version.objects.filter(id=self.step.version_id, operation="deleted")
        if isinstance(error, Refused) and record.exists():
            return Halt(REFUSED, "The API refused to redact the record of the deletion, so its path remains.")
        return None
