"""What this feature registers with the core."""

from django.db.models import Q

from console.holds import coverage, details, guard, losses
from console.mirror import ingest, purge
from console.plans import guards

guards.register(guard.check_holds)
purge.on_redaction(losses.note_redactions)
purge.on_store_deletion(losses.note_store_deletion)
purge.on_store_deletion(details.drop_with_store)
ingest.on_new_details(details.keep)


@purge.keeps
def held_versions() -> Q:
    return coverage.versions_in(coverage.places())
