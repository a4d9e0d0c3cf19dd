"""An undo or a restore is finished only when the API shows what the person wanted."""

import pytest

from console.models import Plan
from console.plans import executor
from console.sandbox import Fault
from console.undo import services
from tests.support import command, contents, submit, synced, text_of
from tests.writers import Writer, ago


def undo_preview(editor, session):
    return editor.post(f"/sessions/{session}/undo/", follow=True)


@pytest.mark.parametrize("lag", [0, 20])
def test_restore_names_writes_made_after_its_preview(editor, sandbox, workspace, store, other, lag):
    other.put("/a", "then", ago(hours=2))
    other.put("/b", "then", ago(hours=2))
    other.put("/a", "now", ago(minutes=5))
    synced()
    preview = editor.post(f"/stores/{store}/restore/", {"to": ago(hours=1).isoformat()}, follow=True)
    sandbox.quirks.listing_lag = lag
    other.put("/b", "late")
    other.put("/c", "late")
    result = submit(editor, preview, do="apply")
    assert "Incomplete" in text_of(result)
    assert "2 places to look at" in text_of(result)

    again = submit(editor, result, do="retry")
    assert contents(workspace, store)["/c"] == "late"
    assert "Finished" in text_of(submit(editor, again, do="apply"))
    assert contents(workspace, store) == {"/a": "then", "/b": "then"}
    assert not Plan.objects.filter(unfinished=True).exists()


@pytest.mark.parametrize("lag", [0, 20])
def test_undo_names_what_the_session_wrote_after_its_preview(
    editor, sandbox, workspace, store, session, agent, other, lag
):
    agent.put("/a", "bad\n")
    synced()
    preview = undo_preview(editor, session)
    sandbox.quirks.listing_lag = lag
    agent.put("/late", "worse\n")
    other.put("/theirs", "good\n")
    result = submit(editor, preview, do="apply")
    assert "1 place to look at" in text_of(result)
    assert "/late" in text_of(result)

    assert "Finished" in text_of(submit(editor, submit(editor, result, do="retry"), do="apply"))
    assert contents(workspace, store) == {"/theirs": "good\n"}


@pytest.mark.parametrize(("text", "said"), [("a\nbad\nb\n", "lines are back"), ("a\nb\n", "Finished")])
def test_a_write_just_after_the_undo_matters_if_it_has_the_sessions_lines(
    editor, sandbox, session, agent, other, colleague, text, said
):
    other.put("/a", "a\n")
    agent.put("/a", "a\nbad\n")
    synced()
    preview = undo_preview(editor, session)
    sandbox.faults.append(Fault(method="POST", after=lambda: colleague.put("/a", text)))
    assert said in text_of(submit(editor, preview, do="apply"))


def test_a_store_that_cannot_be_read_back_is_not_called_undone(editor, sandbox, session, agent):
    agent.put("/a", "bad\n")
    synced()
    preview = undo_preview(editor, session)
    sandbox.faults.append(Fault(path="memory_versions", status=403, times=None))
    assert "could not be read" in text_of(submit(editor, preview, do="apply"))
    assert Plan.objects.get().unfinished


def test_an_outage_during_the_read_back_is_waited_out(editor, sandbox, patient, session, agent):
    agent.put("/a", "bad\n")
    synced()
    preview = undo_preview(editor, session)
    outage = Fault(path="memory_versions", status=529, times=None)
    sandbox.faults.append(outage)
    assert "Waiting for the API" in text_of(submit(editor, preview, do="apply"))
    outage.lift()
    assert executor.run(Plan.objects.get()).complete


def test_a_memory_left_aside_is_named_and_retry_moves_it_on(
    editor, sandbox, workspace, store, session, agent, other
):
    other.put("/a", "a")
    other.put("/b", "b")
    agent.swap("/a", "/b")
    synced()
    preview = undo_preview(editor, session)
    sandbox.faults.append(Fault(method="POST", status=403, skip=1, times=2))
    result = submit(editor, preview, do="apply")
    assert "was moved aside" in text_of(result)
    assert "Finished" in text_of(submit(editor, submit(editor, result, do="retry"), do="apply"))
    assert contents(workspace, store) == {"/a": "a", "/b": "b"}


def test_a_session_counts_as_undone_until_it_writes_again(editor, session, agent):
    agent.put("/a", "bad\n")
    synced()
    submit(editor, undo_preview(editor, session), do="cancel")
    assert services.last_undo(session) is None
    submit(editor, undo_preview(editor, session), do="apply")
    assert services.last_undo(session).complete
    agent.put("/a", "again\n")
    synced()
    assert not services.last_undo(session).complete


def test_an_undo_whose_writes_may_have_expired_unseen_is_incomplete(workspace, store):
    session = workspace.create_session("Long ago", [store], at=ago(days=40))["id"]
    first = Writer(workspace, store, session).put("/a", "bad\n", ago(days=39))
    Writer(workspace, store, None).put("/a", "bad\ngood\n", ago(days=2))
    Writer(workspace, store, session).put("/b", "bad\n", ago(days=1))
    workspace.expire([first])
    ran = command("undo_session", session, "--apply")
    assert (ran.code, "may have expired" in ran.out) == (1, True)
    assert contents(workspace, store) == {"/a": "bad\ngood\n"}


def test_a_restore_to_a_time_past_retention_is_incomplete(workspace, store, other):
    other.put("/a", "a", ago(days=50))
    other.delete("/a", ago(days=35))
    other.put("/kept", "a", ago(days=50))
    other.put("/b", "b", ago(days=1))
    workspace.expire_old()
    ran = command("restore_store", store, "--to", ago(days=40).isoformat(), "--apply")
    assert (ran.code, "may have expired" in ran.out) == (1, True)
    assert contents(workspace, store) == {"/kept": "a"}
