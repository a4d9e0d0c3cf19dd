from datetime import timedelta

import pytest
from django.utils import timezone

from console import worker
from console.api.transport import Transport
from console.models import Plan
from console.plans import executor
from console.sandbox import Fault
from tests.plans.building import approved, create, delete, update
from tests.support import contents, submit, synced, text_of, url_of

TROUBLES = [{"status": 529}, {"status": 429, "retry_after": 0.01}, {"drop": "before"}, {"html": True}]


@pytest.fixture
def plan(other, store, patient):
    other.put("/a.md", "a")
    other.put("/b.md", "b")
    synced()
    return approved(update("/a.md", content="A"), delete("/b.md"), create(store, "/c.md", "C"))


@pytest.mark.parametrize("method", [None, "POST"])
@pytest.mark.parametrize("trouble", TROUBLES)
def test_approved_work_says_that_it_waits_and_goes_on_by_itself(
    editor, sandbox, workspace, store, plan, trouble, method
):
    sandbox.faults.append(outage := Fault(method, times=None, **trouble))
    assert executor.run(plan).waiting
    for url in (plan.get_absolute_url(), "/unfinished/", f"/stores/{store}/"):
        assert "Waiting for the API" in text_of(editor.get(url))
    outage.lift()
    assert executor.finish(plan).complete
    assert contents(workspace, store) == {"/a.md": "A", "/c.md": "C"}
    assert len(workspace.versions(store)) == 5


def test_an_outage_in_the_middle_is_not_waited_out_step_by_step(
    sandbox, other, settings, patient, monkeypatch
):
    paths = [f"/{number}.md" for number in range(80)]
    for path in paths:
        other.put(path, "old")
    synced()
    plan = approved(*(update(path, content="new") for path in paths))
    pauses = []
    monkeypatch.setattr(Transport, "backoff", lambda _, attempt: pauses.append(attempt) or 0.001)
    settings.OUTAGE_AFTER_SECONDS = 0
    sandbox.faults.append(Fault(status=529, skip=20, times=None))
    result = executor.run(plan)
    assert result.waiting
    assert result.finished
    assert len(pauses) < len(paths) - result.finished


def test_the_worker_takes_it_up_when_its_time_has_come(sandbox, workspace, store, plan):
    Plan.objects.update(resume_at=timezone.now() + timedelta(minutes=1))
    worker.once(worker.Phase.CHANGE)
    assert "/b.md" in contents(workspace, store)
    Plan.objects.update(resume_at=timezone.now())
    worker.once(worker.Phase.CHANGE)
    assert "/b.md" not in contents(workspace, store)


def test_it_gives_up_in_the_end_and_stays_in_sight(sandbox, plan):
    sandbox.faults.append(Fault(times=None, status=529))
    executor.run(plan)
    Plan.objects.update(waiting_since=timezone.now() - timedelta(days=2))
    assert executor.run(plan).ended
    assert plan.unfinished


def test_a_waiting_plan_can_be_cancelled(sandbox, plan):
    sandbox.faults.append(Fault(times=None, status=529))
    executor.run(plan)
    executor.cancel(plan)
    worker.once(worker.Phase.CHANGE)
    assert Plan.objects.get().state == Plan.State.ENDED


def test_an_edit_does_not_wait_but_hands_the_draft_back(editor, sandbox, workspace, store, patient):
    memory = workspace.create_memory(store, "/a.md", "old")
    form = editor.get(url_of(memory, "edit/"))
    sandbox.faults.append(Fault("POST", times=None, status=529))
    assert "my draft" in text_of(submit(editor, form, content="my draft"))
    assert Plan.objects.get().state == Plan.State.ENDED
