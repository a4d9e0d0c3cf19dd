"""What every kind of plan shares. Each feature's tests check its own aim."""

from datetime import timedelta

import pytest
from django.utils import timezone

from console import worker
from console.mirror import scrub
from console.models import AuditEvent, Plan
from console.plans import executor
from console.sandbox import Fault
from tests.plans.building import approved, create, delete, update
from tests.support import contents, files_holding, synced, text_of


@pytest.fixture(autouse=True)
def files(other):
    other.put("/a.md", "a")
    other.put("/b.md", "b")
    synced()


@pytest.fixture
def failed(sandbox, other):
    plan = approved(update("/a.md", content="swordfish"), delete("/b.md"))
    sandbox.faults.append(Fault("POST", other.id_at("/a.md"), status=400))
    executor.run(plan)
    return plan


def warns(client, url):
    return "Unfinished: Bulk change" in text_of(client.get(url))


def test_steps_that_all_ran_are_not_complete_if_the_api_shows_otherwise(editor, sandbox, other):
    plan = approved(update("/a.md", content="A"))
    sandbox.faults.append(Fault("POST", "/memories/", after=lambda: other.put("/a.md", "a again")))
    assert not executor.run(plan).complete
    page = text_of(editor.get(plan.get_absolute_url()))
    assert "Incomplete." in page
    assert "/a.md It was changed again" in page


def test_a_result_that_cannot_be_read_back_is_not_complete_until_it_is(editor, sandbox, store):
    plan = approved(create(store, "/c.md", "c"))
    sandbox.faults.append(Fault("GET", status=403))
    assert not executor.run(plan).complete
    assert "Finished." in text_of(editor.post(plan.get_absolute_url(), {"do": "retry"}, follow=True))


def test_reading_back_many_writes_takes_one_listing(sandbox, store):
    plan = approved(*(create(store, f"/{number}.md", "x") for number in range(30)))
    sandbox.calls.clear()
    assert executor.run(plan).complete
    assert len(sandbox.calls) == 31


def test_a_failure_shows_on_its_memory_and_store_and_in_the_list(editor, store, other, failed):
    assert warns(editor, f"/stores/{store}/")
    assert warns(editor, f"/stores/{store}/memories/{other.id_at('/a.md')}/")
    other.put("/c.md", "c")
    assert not warns(editor, f"/stores/{store}/memories/{other.id_at('/c.md')}/")
    listed = text_of(editor.get("/unfinished/"))
    assert "1 left Retry Dismiss" in listed
    assert "Unfinished 1" in listed


def test_retry_finishes_it_and_takes_it_out_of_sight(editor, workspace, store, failed):
    editor.post(failed.get_absolute_url(), {"do": "retry"})
    assert contents(workspace, store) == {"/a.md": "swordfish"}
    assert not warns(editor, f"/stores/{store}/")


def test_dismissing_is_audited_and_drops_the_text_that_was_kept(editor, store, failed):
    page = editor.post(failed.get_absolute_url(), {"do": "dismiss"}, follow=True)
    assert "Nothing is unfinished" in text_of(page)
    assert AuditEvent.objects.filter(action="dismiss_work", plan_id=failed.id).exists()
    assert "Incomplete." in text_of(editor.get(failed.get_absolute_url()))
    assert scrub.run()
    assert files_holding("swordfish") == []


def test_it_stays_in_sight_after_its_text_has_expired(editor, store, failed):
    Plan.objects.update(ended_at=timezone.now() - timedelta(days=8))
    worker.once(worker.Phase.TIDY, worker.Phase.SCRUB)
    assert files_holding("swordfish") == []
    assert warns(editor, f"/stores/{store}/")


def test_a_later_plan_about_the_same_thing_takes_its_place(editor, store, failed):
    approved(delete("/a.md"), subject=failed.id)
    assert not warns(editor, f"/stores/{store}/")
