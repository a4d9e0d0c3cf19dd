"""A redaction says that it is done only when the API shows the text to be gone."""

import re
import time
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from console import worker
from console.memories.services import roll_back
from console.mirror import live
from console.models import Plan, Step, Version
from console.plans import executor
from console.sandbox import Fault
from tests.forms import fields_of
from tests.redacting import opened, previewed, redacted
from tests.support import (
    SYSTEM,
    files_holding,
    history_of,
    submit,
    synced,
    text_of,
    url_of,
    write_versions,
    writes,
)

PHONE = "202-555-0143"


def holders(workspace, store):
    return [version["id"] for version in workspace.versions(store) if PHONE in (version["content"] or "")]


def page_of(client, plan):
    return client.get(plan.get_absolute_url())


def finish(client, page):
    preview = submit(client, page, do="retry")
    assert "It cannot be undone" in text_of(preview)
    return submit(client, preview, do="apply")


def kept_text():
    return str(list(Step.objects.values("content", "path", "payload"))) + str(list(Plan.objects.values()))


def work_until_ended(plan):
    for _ in range(100):
        Plan.objects.update(resume_at=None)
        worker.once(worker.Phase.CHANGE)
        plan.refresh_from_db()
        if plan.state == Plan.State.ENDED:
            return
        time.sleep(0.1)
    raise AssertionError("The plan did not end")


@pytest.fixture
def listed_late(sandbox, workspace, store):
    """The middle one of three versions with the number is not listed yet."""
    memory, _ = write_versions(workspace, store, "/a.md", "harmless", f"Phone: {PHONE}")
    synced()
    sandbox.quirks.listing_lag = 3600
    workspace.update_memory(store, memory["id"], content=f"Rang {PHONE}")
    head = workspace.update_memory(store, memory["id"], content=f"Call {PHONE} today")
    live.head(store, memory["id"])
    return head


def test_a_version_that_is_listed_late_is_waited_for_and_can_be_redacted(
    compliance, sandbox, workspace, store, listed_late, patient
):
    page = redacted(compliance, listed_late, content="Call today")
    assert "has not listed" in text_of(page)
    assert "Redacted 2" not in text_of(page)
    plan = Plan.objects.get()

    sandbox.quirks.listing_lag = 0
    work_until_ended(plan)

    assert len(holders(workspace, store)) == 1
    assert "Unfinished: Redaction" in text_of(compliance.get(url_of(listed_late)))
    page = page_of(compliance, plan)
    assert "still holds the text" in text_of(page)
    assert PHONE not in kept_text()
    assert "Finished" in text_of(finish(compliance, page))
    assert holders(workspace, store) == []
    assert not Plan.objects.filter(unfinished=True).exists()
    assert PHONE not in kept_text()


def test_a_check_that_could_not_be_made_is_incomplete_and_can_be_retried(compliance, sandbox, listed_late):
    page = redacted(compliance, listed_late, content="Call today")
    assert "Incomplete" in text_of(page)

    sandbox.quirks.listing_lag = 0
    assert "it may hold the text" in text_of(submit(compliance, page, do="retry"))


def test_an_unchecked_redaction_keeps_no_redacted_text_and_the_worker_finishes_the_check(
    compliance, sandbox, workspace, store, listed_late
):
    redacted(compliance, listed_late, content="Call today")
    worker.once(worker.Phase.SCRUB)
    assert files_holding(PHONE) == []

    sandbox.quirks.listing_lag = 0
    synced(full=True)
    Plan.objects.update(ended_at=timezone.now() - timedelta(hours=2))
    worker.once(worker.Phase.TIDY)
    plan = Plan.objects.get()
    work_until_ended(plan)

    assert "Finished" in text_of(finish(compliance, page_of(compliance, plan)))
    assert history_of(workspace, listed_late) == ["harmless", None, None, None, "Call today"]


def test_a_kept_piece_goes_with_the_last_version_that_holds_it(compliance, workspace, store, listed_late):
    other, _ = write_versions(workspace, store, "/other.md", f"Ring {PHONE}")
    live.head(store, other["id"])
    redacted(compliance, listed_late, content="Call today")
    assert PHONE in kept_text()

    redacted(compliance, other, content="Ring")
    worker.once(worker.Phase.SCRUB)
    assert files_holding(PHONE) == []


def test_dismissing_an_unchecked_redaction_wipes_its_pieces(compliance, workspace, store, listed_late):
    other, _ = write_versions(workspace, store, "/other.md", f"Ring {PHONE}")
    live.head(store, other["id"])
    page = redacted(compliance, listed_late, content="Call today")
    assert PHONE in kept_text()
    assert "keeps a copy of the text" in text_of(page)
    submit(compliance, page, do="dismiss")
    assert "keeps a copy of the text" not in text_of(page_of(compliance, Plan.objects.get()))
    assert PHONE not in kept_text()


def test_the_redactions_own_write_need_not_be_listed(compliance, sandbox, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", f"Phone: {PHONE}")
    synced()
    sandbox.quirks.listing_lag = 3600
    assert "Redacted 1 version." in text_of(redacted(compliance, memory, content="Phone:"))


@pytest.mark.parametrize("new_path", ["/a.md", "/b.md"])
def test_the_deleted_original_of_an_undeleted_memory_is_reported(compliance, workspace, store, new_path):
    original, ids = write_versions(workspace, store, "/a.md", f"Phone: {PHONE}")
    workspace.delete_memory(store, original["id"])
    synced()
    executor.apply(roll_back(Version.objects.get(id=ids[0]), seen_head="", path=new_path), by=SYSTEM)
    [memory] = workspace.memories(store)

    page = redacted(compliance, memory, content="Phone:")

    assert "deleted and created again" in text_of(page)
    assert "Finished" in text_of(finish(compliance, page))
    assert holders(workspace, store) == []


def test_a_file_that_an_agent_deleted_and_wrote_again_has_an_original_too(compliance, workspace, store):
    original, _ = write_versions(workspace, store, "/a.md", f"Phone: {PHONE}")
    workspace.delete_memory(store, original["id"])
    memory, ids = write_versions(workspace, store, "/a.md", f"Phone: {PHONE}", "clean")
    synced()

    page = submit(compliance, opened(compliance, memory, ids[0]), do="redact")

    assert "Finished" in text_of(finish(compliance, page))
    assert holders(workspace, store) == []


def test_text_that_an_agent_writes_back_meanwhile_is_left_until_it_is_cleaned(
    compliance, sandbox, workspace, store
):
    memory, _ = write_versions(workspace, store, "/a.md", f"Phone: {PHONE}")
    synced()

    def write_back():
        workspace.update_memory(store, memory["id"], content=f"Again {PHONE}")

    sandbox.faults.append(Fault("POST", "/redact$", hook=write_back))
    page = redacted(compliance, memory, content="Phone:")
    assert "The current version holds the text" in text_of(page)

    redacted(compliance, workspace.memories(store)[0], content="Again")
    assert holders(workspace, store) == []
    assert not Plan.objects.filter(unfinished=True).exists()


def test_other_memories_are_named_with_a_way_to_erasure(compliance, workspace, store):
    write_versions(workspace, store, "/other.md", "Ring (202) 555-0143")
    write_versions(workspace, store, "/bystander.md", "Ring 202-555-0100")
    memory, _ = write_versions(workspace, store, "/a.md", f"Phone: {PHONE}")
    synced()

    page = redacted(compliance, memory, content="Phone:")

    assert "Other memories hold this text too" in text_of(page)
    assert "/other.md" in text_of(page)
    assert "/bystander.md" not in text_of(page)
    assert fields_of(page)["terms"] == ["(202) 555-0143"]
    assert not re.search(r"555\D?0143", kept_text())


def test_other_memories_stay_in_sight_for_someone_who_has_left(compliance, workspace, store):
    other, _ = write_versions(workspace, store, "/other.md", f"Ring {PHONE}")
    memory, _ = write_versions(workspace, store, "/a.md", *(f"{PHONE}\n{n}" for n in range(15)))
    synced()
    redacted(compliance, memory, content="14")
    plan = Plan.objects.get()
    work_until_ended(plan)

    assert "Unfinished: Redaction" in text_of(compliance.get(f"/stores/{store}/"))
    assert fields_of(page_of(compliance, plan))["terms"] == [PHONE]

    redacted(compliance, other, content="Ring")
    assert not Plan.objects.filter(unfinished=True).exists()


def test_the_pieces_leave_every_file_even_if_the_last_scrub_came_before_the_check(
    compliance, sandbox, workspace, store, patient
):
    memory, _ = write_versions(workspace, store, "/a.md", f"Phone: {PHONE}")
    synced()
    preview = previewed(compliance, memory, content="Phone:")
    outage = Fault("GET", "/memory_versions", status=529, times=None)
    sandbox.faults.append(Fault("POST", "/redact$", hook=lambda: sandbox.faults.append(outage)))
    submit(compliance, preview, do="redact")
    worker.once(worker.Phase.SCRUB)
    assert files_holding(PHONE)

    outage.lift()
    work_until_ended(Plan.objects.get())
    worker.once(worker.Phase.SCRUB)

    assert files_holding(PHONE) == []


def test_a_long_redaction_that_fails_in_the_worker_stays_in_sight(compliance, sandbox, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", *(f"{PHONE}\n{n}" for n in range(30)))
    synced()
    assert "You can leave this page" in text_of(redacted(compliance, memory, content="29"))
    fault = Fault("POST", "/redact$", status=403, skip=10, times=None)
    sandbox.faults.append(fault)
    plan = Plan.objects.get()
    work_until_ended(plan)

    for url in (url_of(memory), f"/stores/{store}/"):
        assert "Unfinished: Redaction" in text_of(compliance.get(url))
    assert "Redaction" in text_of(compliance.get(reverse("unfinished")))

    fault.lift()
    submit(compliance, page_of(compliance, plan), do="retry")
    work_until_ended(plan)
    assert "Finished" in text_of(page_of(compliance, plan))
    assert holders(workspace, store) == []
    assert PHONE not in kept_text()


def test_a_number_beside_another_is_redacted_in_older_versions(compliance, workspace, store):
    texts = ("Phone: +1 202 555 0199", "Tried +1 202 555 0199 3 times")
    memory, _ = write_versions(workspace, store, "/a.md", *texts)
    synced()
    redacted(compliance, memory, content="Tried 3 times")
    assert history_of(workspace, memory) == [None, None, "Tried 3 times"]


def test_a_corrected_piece_ticks_again_before_anything_is_redacted(compliance, sandbox, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "Lee paid", "other", "Dr Lee said so")
    synced()
    page = previewed(compliance, memory, content="said so")
    assert "version" not in fields_of(page)

    page = submit(compliance, page, do="redact", pieces="Lee")

    assert writes(sandbox) == []
    assert fields_of(page)["version"] == [ids[0]]
    submit(compliance, page, do="redact")
    assert history_of(workspace, memory) == [None, "other", None, "said so"]


def test_going_back_to_the_first_screen_and_on_again_keeps_every_choice(compliance, workspace, store):
    texts = ("one", f"a {PHONE}", f"b {PHONE}", f"Ann Lee\n{PHONE}\nend")
    memory, ids = write_versions(workspace, store, "/a.md", *texts)
    synced()
    page = submit(compliance, opened(compliance, memory, ids[1]), do="find", selected=PHONE)
    page = submit(compliance, submit(compliance, page, do="continue"), do="continue", content="end")
    page = submit(compliance, page, do="find", piece="0", version=[ids[0], ids[1]], reference="PRIV-3")
    before = fields_of(page)
    assert set(before["version"]) == {ids[0], ids[1]}

    for do in ("back", "back", "continue", "continue"):
        page = submit(compliance, page, do=do)

    for name in ("version", "piece", "pieces", "content", "reference"):
        assert fields_of(page)[name] == before[name]


def test_a_failed_redaction_that_is_done_afresh_leaves_no_piece_behind(compliance, sandbox, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", f"Phone: {PHONE}")
    synced()
    sandbox.faults.append(Fault("POST", "/redact$", status=403))
    assert "Incomplete" in text_of(redacted(compliance, memory, content="Phone:"))

    submit(compliance, opened(compliance, memory, ids[0]), do="redact")
    worker.once(worker.Phase.CHANGE)
    worker.once(worker.Phase.SCRUB)

    assert files_holding(PHONE) == []
    assert not Plan.objects.filter(unfinished=True).exists()


def test_an_unchecked_redactions_pieces_go_with_its_store(compliance, workspace, store, listed_late):
    workspace.create_store("Stays")
    synced()
    redacted(compliance, listed_late, content="Call today")
    workspace.delete_store(store)
    synced()
    worker.once(worker.Phase.SCRUB)
    assert files_holding(PHONE) == []
