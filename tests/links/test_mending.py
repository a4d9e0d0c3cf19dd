import pytest

from console.models import Store
from console.plans import executor, running
from console.plans.step_runner import StepRunner
from tests.cleanup.helpers import apply, plan_of, preview, undo
from tests.links.helpers import NOTES, card, offer, with_mends, write
from tests.support import command, contents, submit, synced, text_of, url_of, write_burst, writes

RENAMED = {
    "/MEMORY.md": "# Index\r\n- [Refunds](money%20back.md): the rules\r\n- [Tone](notes/tone.md)\r\n",
    "/money back.md": "Mind the [tone](./notes/tone.md#formal) and [[MEMORY]].\n",
    "/notes/tone.md": "See [[money back|how to refund]], not `[[refunds]]`.  ",
}
DELETED = {
    "/MEMORY.md": "# Index\r\n- [Tone](notes/tone.md)\r\n",
    "/notes/tone.md": "See how to refund, not `[[refunds]]`.  ",
}


@pytest.fixture
def made(workspace, store):
    return write(workspace, store)


def rename(editor, made, **changes):
    form = editor.get(url_of(made["/notes/refunds.md"], "edit/"))
    return submit(editor, form, **{"path": "/money back.md", **changes})


def retry(editor, page):
    return editor.post(plan_of(page).get_absolute_url(), {"do": "retry"}, follow=True)


def test_a_rename_names_the_links_then_mends_them_and_can_be_undone(editor, sandbox, workspace, store, made):
    warned = rename(editor, made)
    assert "This breaks 3 links in 3 memories. /MEMORY.md links to notes/refunds.md" in text_of(warned)
    assert writes(sandbox) == []
    result = submit(editor, warned)
    assert "Finished. 4 done" in text_of(result)
    assert contents(workspace, store) == RENAMED
    assert "Finished." in text_of(apply(editor, undo(editor, result)))
    assert contents(workspace, store) == NOTES


def test_a_rename_can_leave_the_links(editor, workspace, store, made):
    submit(editor, rename(editor, made), links="leave")
    assert sorted(contents(workspace, store).values()) == sorted(NOTES.values())
    assert "/money back.md" in contents(workspace, store)


def test_text_that_is_edited_with_a_rename_is_saved_and_mended(editor, workspace, store, made):
    submit(editor, rename(editor, made, content="New: [t](tone.md)"))
    assert contents(workspace, store) == RENAMED | {"/money back.md": "New: [t](notes/tone.md)"}


def test_a_taken_path_keeps_the_draft(editor, sandbox, made):
    page = submit(editor, rename(editor, made, path="/notes/tone.md", content="draft"))
    assert "Choose another path" in text_of(page) and "draft" in text_of(page)
    assert writes(sandbox) == []


def test_a_rename_is_put_back_if_a_mend_loses_a_race(editor, workspace, store, made, monkeypatch):
    perform = StepRunner.perform

    def racing(runner, step):
        if step.memory_id == made["/notes/tone.md"]["id"]:
            workspace.update_memory(store, step.memory_id, content="[[refunds]] again")
        perform(runner, step)

    monkeypatch.setattr(StepRunner, "perform", racing)
    assert "Incomplete" in text_of(submit(editor, rename(editor, made)))
    assert contents(workspace, store) == NOTES | {"/notes/tone.md": "[[refunds]] again"}


def test_a_deletion_names_the_links_then_mends_them_and_can_be_undone(editor, workspace, store, made):
    page = editor.get(url_of(made["/notes/refunds.md"], "delete/"))
    assert "This breaks 2 links in 2 memories" in text_of(page)
    result = submit(editor, page, links="mend")
    assert contents(workspace, store) == DELETED
    apply(editor, undo(editor, result))
    assert contents(workspace, store) == NOTES


def test_a_move_mends_only_the_links_that_it_breaks(editor, workspace, store, made):
    page = preview(editor, store, action="move", folder="/notes", to="/old")
    assert "This breaks 2 links in 1 memory" in offer(editor, page)
    page = with_mends(editor, page)
    assert "Move 2 memories and mend links" in text_of(page)
    step = plan_of(page).steps.exclude(transform="").get()
    assert "notes" not in str(step.payload) and step.content is None
    assert "old/tone.md" in text_of(editor.get(f"/plans/{step.plan_id}/steps/{step.id}/")).replace(" ", "")
    result = apply(editor, page)
    moved = {path.replace("notes/", "old/"): text.replace("notes/", "old/") for path, text in NOTES.items()}
    assert contents(workspace, store) == moved

    workspace.update_memory(
        store, made["/MEMORY.md"]["id"], content=moved["/MEMORY.md"].replace("the", "our")
    )
    synced()
    assert "Finished." in text_of(apply(editor, undo(editor, result)))
    assert contents(workspace, store) == NOTES | {"/MEMORY.md": NOTES["/MEMORY.md"].replace("the", "our")}


def test_a_link_follows_only_a_move_that_was_made(editor, workspace, store, made):
    page = with_mends(editor, preview(editor, store, action="move", folder="/notes", to="/old"))
    workspace.update_memory(store, made["/notes/tone.md"]["id"], content="changed")
    apply(editor, page)
    assert contents(workspace, store)["/MEMORY.md"] == NOTES["/MEMORY.md"].replace("notes/r", "old/r")


def test_retry_mends_what_an_agents_write_held_up(editor, workspace, store, made):
    page = with_mends(editor, preview(editor, store, action="move", folder="/notes", to="/old"))
    theirs = NOTES["/MEMORY.md"] + "More\r\n"
    workspace.update_memory(store, made["/MEMORY.md"]["id"], content=theirs)
    result = apply(editor, page)
    assert "Incomplete" in text_of(result) and contents(workspace, store)["/MEMORY.md"] == theirs
    assert "Finished." in text_of(apply(editor, retry(editor, result)))
    assert contents(workspace, store)["/MEMORY.md"] == theirs.replace("notes/", "old/")


def test_a_mend_that_is_overwritten_is_reported(editor, workspace, store, made, monkeypatch):
    perform = StepRunner.perform

    def overwriting(runner, step):
        perform(runner, step)
        if step.transform:
            workspace.update_memory(store, step.memory_id, content=NOTES["/MEMORY.md"])

    monkeypatch.setattr(StepRunner, "perform", overwriting)
    page = with_mends(editor, preview(editor, store, action="move", folder="/notes", to="/old"))
    assert "with a link that had been mended" in text_of(apply(editor, page))


def test_undo_leaves_a_link_with_a_memory_that_cannot_move_back(editor, workspace, store, made):
    result = apply(
        editor, with_mends(editor, preview(editor, store, action="move", folder="/notes", to="/old"))
    )
    workspace.create_memory(store, "/notes/tone.md", "Another")
    synced()
    apply(editor, undo(editor, result))
    now = contents(workspace, store)
    assert now["/MEMORY.md"] == NOTES["/MEMORY.md"].replace("notes/tone", "old/tone")
    assert "(../old/tone.md#formal)" in now["/notes/refunds.md"]


def test_links_to_a_pruned_duplicate_lead_to_the_copy_that_stays(workspace, store):
    write(workspace, store, {"/a.md": "same", "/links.md": "See [it](a.md)."})
    workspace.create_memory(store, "/b.md", "same")
    assert "Links that this breaks: 1" in command("prune", store, "--duplicates").err
    assert command("prune", store, "--duplicates", "--mend-links", "--apply").code == 0
    assert contents(workspace, store) == {"/b.md": "same", "/links.md": "See [it](b.md)."}


LATE = "See [refunds](notes/refunds.md).\n"


def test_a_rename_mends_a_link_written_since_the_last_sync(editor, workspace, store, made):
    workspace.create_memory(store, "/late.md", LATE)
    submit(editor, rename(editor, made, path="/money.md"), links="mend")
    assert contents(workspace, store)["/late.md"] == "See [refunds](money.md).\n"


def test_the_offer_sees_a_new_link_without_listing_a_burst_again(editor, sandbox, workspace, store, made):
    write_burst(workspace, store)
    synced()
    page = preview(editor, store, action="move", folder="/notes", to="/old")
    cursor = Store.objects.get().cursor
    sandbox.calls.clear()
    assert "/late.md" not in offer(editor, page)
    assert len(sandbox.calls) == 1
    workspace.create_memory(store, "/late.md", LATE)
    assert "/late.md" in offer(editor, page)
    # So the next catch-up still reads the whole overlap.
    assert Store.objects.get().cursor == cursor


def test_a_deletion_asks_again_about_a_link_that_its_page_did_not_show(editor, workspace, store, made):
    page = editor.get(url_of(made["/notes/refunds.md"], "delete/"))
    workspace.create_memory(store, "/late.md", LATE)
    page = submit(editor, page)
    assert "This breaks 3 links" in text_of(page)
    assert "/notes/refunds.md" in contents(workspace, store)
    submit(editor, page, links="mend")
    assert contents(workspace, store)["/late.md"] == "See refunds.\n"


def test_a_link_written_after_the_preview_is_reported_and_retry_mends_it(editor, workspace, store, made):
    page = with_mends(editor, preview(editor, store, action="move", folder="/notes", to="/old"))
    workspace.create_memory(store, "/late.md", LATE)
    result = apply(editor, page)
    assert "still links to what was moved" in text_of(result)
    assert "Finished." in text_of(apply(editor, retry(editor, result)))
    assert contents(workspace, store)["/late.md"] == "See [refunds](old/refunds.md).\n"


@pytest.fixture
def cancel_after_one_step(monkeypatch):
    perform = StepRunner.perform

    def cancelling(runner, step):
        perform(runner, step)
        executor.cancel(runner.plan)

    monkeypatch.setattr(StepRunner, "perform", cancelling)
    monkeypatch.setattr(running, "parallel", lambda work, batches: list(map(work, batches)))


@pytest.mark.usefixtures("cancel_after_one_step")
def test_a_cancelled_move_mends_the_links_to_what_it_had_moved(editor, workspace, store, made):
    page = with_mends(editor, preview(editor, store, action="move", folder="/notes", to="/old"))
    apply(editor, page)
    now = contents(workspace, store)
    [moved] = [path for path in now if path.startswith("/old/")]
    assert f"({moved[1:]})" in now["/MEMORY.md"]
    synced()
    assert "None." in card(editor, f"/stores/{store}/health/links/")


@pytest.mark.usefixtures("cancel_after_one_step")
def test_a_cancelled_prune_edits_no_memory_that_its_preview_did_not_edit(editor, workspace, store, made):
    page = with_mends(editor, preview(editor, store, folder="/notes"))
    late = "See [refunds](notes/refunds.md) and [tone](notes/tone.md).\n"
    workspace.create_memory(store, "/late.md", late)
    result = apply(editor, page)
    now = contents(workspace, store)
    [spared] = [path for path in now if path.startswith("/notes/")]
    assert now[spared] == NOTES[spared]
    assert now["/late.md"] == late
    assert now["/MEMORY.md"] != NOTES["/MEMORY.md"]
    assert "still links to what was moved" in text_of(result)
