"""Among many stores, or beyond a scope, a write that a single pass would miss."""

from datetime import datetime

import pytest
from django.utils import timezone

from console.erasure import hooks, reading
from console.mirror import activity
from console.models import Erasure
from console.sandbox import Fault
from tests.erasure.customers import identity, plant, quiet_store, request_list, still_there
from tests.erasure.people import EMAIL, NAME, preview
from tests.erasure.roeder import erase_people, store_ids
from tests.support import command, synced, text_of

NOTE = f"Wrote to {identity(0)[1]} today.\n"


def test_a_write_that_is_listed_late_in_a_quiet_store(sandbox, workspace, settings):
    settings.LISTING_WAIT_SECONDS = 30
    plant(workspace, 28, mentioned=5)
    synced()
    sandbox.quirks.listing_lag = 2
    workspace.create_memory(quiet_store(workspace), "/late.md", NOTE)

    (receipt,) = erase_people("--delete-stores", listed=request_list(1))

    assert (receipt["status"], still_there(workspace, 1)) == ("complete", set())


def test_a_session_writes_to_a_store_that_the_pass_has_read(sandbox, workspace):
    plant(workspace, 28, mentioned=5)
    synced()
    quiet = quiet_store(workspace)

    def write():
        session = workspace.create_session("Chat", [quiet])["id"]
        workspace.create_memory(quiet, "/late.md", NOTE, session)

    sandbox.faults.append(Fault("DELETE", "/memory_stores/", hook=write))
    (receipt,) = erase_people("--delete-stores", listed=request_list(1))

    assert (receipt["status"], still_there(workspace, 1)) == ("complete", set())


def test_without_a_write_to_go_by_the_last_moments_are_not_vouched_for(workspace):
    plant(workspace, 28, mentioned=0)
    synced()
    began = timezone.now()
    (receipt,) = erase_people("--delete-stores", listed=request_list(1))
    assert (began - datetime.fromisoformat(receipt["as_of"])).total_seconds() > 15


@pytest.mark.parametrize("is_copied", [True, False])
def test_a_scoped_erasure_waits_for_a_dream_and_names_its_copy(
    sandbox, workspace, store, settings, is_copied
):
    settings.OUTAGE_PAUSE_SECONDS = (0.02, 60)
    sandbox.quirks.dreams_held = True
    session = workspace.create_session("Nightly", [store])["id"]
    workspace.create_memory(store, "/a.md", f"Mail {EMAIL}" if is_copied else "Nothing")
    dream = workspace.create_dream(store, [session])
    workspace.create_memory(store, "/b.md", f"Ask {EMAIL}")

    assert command("erase", "--reference", "P-1", "--store", store, "--apply", stdin=EMAIL).code == 1
    workspace.finish_dream(dream["id"])
    Erasure.objects.update(resume_at=None)
    hooks.run_erasures(0)

    (output,) = store_ids(workspace) - {store}
    receipt = Erasure.objects.get().receipt
    assert (receipt["status"] == "incomplete", output in str(receipt["problems"])) == (is_copied, is_copied)
    assert (EMAIL in str(workspace.versions(output))) == is_copied


def test_a_preview_of_many_stores_shows_what_a_running_session_just_wrote(
    compliance, workspace, store, monkeypatch
):
    monkeypatch.setattr(reading, "FEW_STORES", 1)
    workspace.create_store("Sales")
    workspace.create_session("Ticket 9", [store], status="running")
    synced()
    activity.poll_running()
    workspace.create_memory(store, "/new.md", NAME)
    assert "/new.md" in text_of(preview(compliance))
