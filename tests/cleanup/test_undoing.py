import pytest

from console.mirror import purge, scrub
from console.models import Plan, Version
from tests.cleanup.helpers import apply, plan_of, preview, undo, write
from tests.support import command, contents, files_holding, synced, text_of
from tests.writers import ago

OLD = {"/bytes.md": "\ufeff\r\none \r\ntwo\0\n", "/person.md": "Ask Quillon Vantreese.", "/empty.md": ""}


@pytest.fixture
def pruned(editor, workspace, store):
    """The result page of a prune whose versions the API has expired."""
    write(workspace, store, *((path, text, 100) for path, text in OLD.items()))
    result = apply(editor, preview(editor, store, older_than=90))
    workspace.expire_old()
    synced(full=True)
    assert {version["operation"] for version in workspace.versions(store)} == {"deleted"}
    return result


def test_undo_brings_back_exact_bytes_that_the_api_has_expired(editor, workspace, store, pruned):
    assert "Undo ends in 30 days" in text_of(pruned)
    page = undo(editor, pruned)
    assert "/bytes.md" in text_of(page) and contents(workspace, store) == {}
    assert "Finished" in text_of(apply(editor, page))
    assert contents(workspace, store) == OLD
    assert "can be undone once" in text_of(undo(editor, pruned))
    assert "Deleted 3 memories Undone" in text_of(editor.get(f"/stores/{store}/prunes/"))


def test_a_step_that_is_opened_after_its_plan_ran_says_so(editor, workspace, store):
    write(workspace, store, ("/a", "stale text", 100))
    page = preview(editor, store, older_than=90)
    step = f"{plan_of(page).get_absolute_url()}steps/{plan_of(page).steps.get().id}/"
    assert "stale text" in text_of(editor.get(step))
    apply(editor, page)
    assert "This preview has ended" in text_of(editor.get(step))


def test_a_prune_from_cron_can_be_found_and_undone(editor, workspace, store):
    write(workspace, store, ("/a", "a", 100))
    assert command("prune", store, "--older-than", 0, "--apply").code == 0
    url = Plan.objects.get().get_absolute_url()
    assert url.encode() in editor.get(f"/stores/{store}/prunes/").content
    apply(editor, undo(editor, editor.get(url)))
    assert contents(workspace, store) == {"/a": "a"}


@pytest.mark.parametrize("previewed_first", [False, True])
def test_what_was_erased_since_stays_gone(editor, workspace, store, pruned, previewed_first):
    page = undo(editor, pruned) if previewed_first else None
    assert command("erase", "--reference", "PRIV-1", "--apply", stdin="Quillon Vantreese").code == 0
    assert "2 done" in text_of(apply(editor, page or undo(editor, pruned)))
    assert set(contents(workspace, store)) == {"/bytes.md", "/empty.md"}
    assert files_holding("Quillon Vantreese") == []


def test_what_was_redacted_elsewhere_stays_gone_before_any_sync(editor, workspace, store):
    made = write(workspace, store, ("/secret", "hunter2", 1))
    result = apply(editor, preview(editor, store, folder="/"))
    workspace.redact(store, made["/secret"]["memory_version_id"])
    assert "0 done, 1 skipped" in text_of(apply(editor, undo(editor, result)))
    assert contents(workspace, store) == {}


def test_a_taken_path_is_held_back_and_can_be_undone_later(editor, workspace, store, pruned):
    newer = write(workspace, store, ("/person.md", "newer", 0))["/person.md"]
    assert "2 done, 1 held back" in text_of(apply(editor, undo(editor, pruned)))
    assert contents(workspace, store)["/person.md"] == "newer"
    workspace.delete_memory(store, newer["id"])
    synced()
    assert "Finished. 1 done" in text_of(apply(editor, undo(editor, pruned)))
    assert contents(workspace, store) == OLD


def test_after_30_days_undo_and_the_text_are_gone(editor, store, pruned):
    Plan.objects.update(ended_at=ago(days=31))
    Version.objects.exclude(kept_until=None).update(kept_until=ago(days=1))
    purge.empty_trash()
    scrub.run()
    assert "Undo" not in text_of(editor.get(plan_of(pruned).get_absolute_url()))
    assert "within 30 days" in text_of(undo(editor, pruned))
    assert "Nothing was pruned" in text_of(editor.get(f"/stores/{store}/prunes/"))
    assert files_holding("Quillon Vantreese") == []


def test_a_viewer_cannot_undo(viewer, pruned):
    assert undo(viewer, pruned).status_code == 403
