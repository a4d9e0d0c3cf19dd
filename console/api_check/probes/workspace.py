"""Probes of the store as a whole, and of what lies around it."""

from datetime import timedelta

from django.utils import timezone

from console.api.client import items
from console.api_check.probes.redaction import is_blank
from console.api_check.trial import Differs, Trial, refusal, require
from console.mirror.store_sync import OVERLAP

_CLOSE_ENOUGH = timedelta(seconds=5)
# How far back the console looks for a write whose reply was lost.
_LOST_WRITE_MARGIN = timedelta(minutes=10)


def workspace_header(trial: Trial) -> None:
    trial.api.store(trial.store.id)
    if not trial.api.transport.workspace_id:
        raise Differs("They do not. The console recognises the workspace by its stores instead.")


def clocks(trial: Trial) -> None:
    require(
        trial.server_began - trial.store.created_at < OVERLAP,
        "The time on replies is minutes ahead of the time on records, so a sync could miss versions.",
    )
    # The time on a reply is of some moment between these two, and is cut to the second.
    before = timezone.now()
    trial.api.store(trial.store.id)
    after = timezone.now()
    behind = before - trial.api.transport.server_time
    ahead = trial.api.transport.server_time - after
    require(
        behind < _LOST_WRITE_MARGIN,
        "This machine's clock is over 10 minutes ahead, so a write whose reply is lost could be missed. "
        "Set the clock.",
    )
    gap = max(behind, ahead)
    if gap > _CLOSE_ENOUGH:
        raise Differs(f"They are about {gap.total_seconds():.0f} seconds apart. A sync goes by the API's.")


def store_details(trial: Trial) -> None:
    store = trial.store
    trial.api.update_store(store.id, {"metadata": {"kept": "1", "removed": "2"}})
    trial.api.update_store(store.id, {"metadata": {"removed": None}})
    now = trial.api.store(store.id)
    require("removed" not in now.metadata, "The key remains, so it could not be erased.")
    kept = now.metadata == {**store.metadata, "kept": "1"} and now.description == store.description
    require(kept, "Details that were not part of the change were lost.")


def sessions(trial: Trial) -> None:
    if error := refusal(next, trial.api.sessions(store_id=trial.store.id)):
        raise Differs(f"Listing sessions is refused (HTTP {error.status}), so agents go unnamed.")
    found = items(trial.api.sessions(store_id=trial.store.id))
    require(not any(found), "The filter is ignored, so a store would seem to be used by every session.")
    if error := refusal(next, trial.api.deployments()):
        raise Differs(f"Listing deployments is refused (HTTP {error.status}), so their stores are not shown.")


def dreams(trial: Trial) -> None:
    if error := refusal(next, trial.api.dreams()):
        raise Differs(f"It is refused (HTTP {error.status}). Not every organisation has dreams.")


def archived_store(trial: Trial) -> None:
    store = trial.store
    memory = trial.create()
    other = trial.create()
    trial.api.archive_store(store.id)
    listed = items(trial.api.stores(since=store.created_at))
    found = any(entry.id == store.id and entry.archived_at for entry in listed)
    require(found, "It is not listed as archived, so an erasure could miss it.")
    require(not refusal(trial.delete, memory), "Its memories cannot be deleted.")
    require(not refusal(trial.redact, memory.head_id), "Its versions cannot be redacted.")
    require(is_blank(trial.version(memory.head_id)), "A redacted version can still be read.")
    if not refusal(trial.update, other, "second"):
        raise Differs("It accepts edits. The console does not offer them.")
