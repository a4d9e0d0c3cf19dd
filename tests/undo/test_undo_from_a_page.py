from console.models import Plan
from console.undo import drafting
from tests.support import contents, submit, synced, text_of, writes
from tests.writers import ago


def test_undo_catches_up_previews_and_applies(editor, sandbox, workspace, store, session, agent, other):
    other.put("/private-name", "private words\n")
    synced()
    agent.put("/private-name", "private words\nbad\n")
    preview = editor.post(f"/sessions/{session}/undo/", follow=True)
    assert ("The session can still write" in text_of(preview), writes(sandbox)) == (True, [])
    plan = Plan.objects.get()
    assert "private" not in repr([plan.facts, *plan.steps.values()])
    assert "Finished" in text_of(submit(editor, preview, do="apply"))
    assert contents(workspace, store) == {"/private-name": "private words\n"}
    assert "Already undone" in text_of(editor.post(f"/sessions/{session}/undo/", follow=True))


def test_a_version_redacted_after_the_preview_is_not_written(
    monkeypatch, editor, workspace, store, session, agent, other
):
    monkeypatch.setattr(drafting, "CHECKED_BY_ID", 0)
    before = other.put("/a", "secret\n")
    agent.put("/a", "bad\n")
    synced()
    preview = editor.post(f"/sessions/{session}/undo/", follow=True)
    assert "checked just before it is written" in text_of(preview)
    workspace.redact(store, before)
    assert "redacted or has expired" in text_of(submit(editor, preview, do="apply"))
    assert contents(workspace, store) == {"/a": "bad\n"}


def test_a_store_that_is_not_yet_read_makes_the_preview_incomplete(editor, session, agent):
    agent.put("/a", "bad\n")
    preview = text_of(editor.post(f"/sessions/{session}/undo/", follow=True))
    assert ("Incomplete" in preview, "still being read" in preview) == (True, True)


def test_a_store_deleted_before_the_console_saw_it_is_no_gap(editor, workspace, store, session):
    workspace.delete_store(store)
    preview = text_of(editor.post(f"/sessions/{session}/undo/", follow=True))
    assert ("Incomplete" in preview, "nothing to apply" in preview) == (False, True)


def test_restore_takes_a_time_in_utc_and_keeps_one_that_it_refuses(editor, workspace, store, other):
    other.put("/a", "then", ago(hours=2))
    other.put("/a", "now")
    synced()
    form = editor.get(f"/stores/{store}/restore/")
    refused = submit(editor, form, to="2999-01-01T00:00")
    assert ("in the future" in text_of(refused), b'value="2999-01-01T00:00"' in refused.content) == (
        True,
        True,
    )
    preview = submit(editor, form, to=f"{ago(hours=1):%Y-%m-%dT%H:%M}")
    assert "Finished" in text_of(submit(editor, preview, do="apply"))
    assert contents(workspace, store) == {"/a": "then"}


def test_a_viewer_a_get_and_a_read_only_console_plan_nothing(viewer, editor, settings, store, session, agent):
    agent.put("/a", "bad\n")
    synced()
    undo, restore = f"/sessions/{session}/undo/", f"/stores/{store}/restore/"
    assert [viewer.post(path).status_code for path in (undo, restore)] == [403, 403]
    assert editor.get(undo).status_code == 405
    settings.CONSOLE_READ_ONLY = True
    assert "read-only" in text_of(editor.post(undo))
    assert not Plan.objects.exists()


def test_the_restore_page_hides_a_path_that_was_redacted_elsewhere(editor, workspace, store, other):
    other.put("/patients/ida-lund.md", "text", ago(hours=2))
    other.delete("/patients/ida-lund.md", ago(hours=1))
    synced()
    assert "ida-lund" in text_of(editor.get(f"/stores/{store}/restore/"))
    for version in workspace.versions(store):
        workspace.redact(store, version["id"])
    assert "ida-lund" not in text_of(editor.get(f"/stores/{store}/restore/"))


def test_the_preview_says_how_many_of_its_changes_delete(editor, session, agent, other):
    other.put("/a.md", "one\n")
    agent.put("/a.md", "one\ntwo\n")
    agent.put("/new.md", "new\n")
    synced()
    preview = editor.post(f"/sessions/{session}/undo/", follow=True)
    assert "This makes the 2 changes below. That includes deleting 1 memory." in text_of(preview)
