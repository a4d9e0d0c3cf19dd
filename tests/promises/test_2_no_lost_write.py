import pytest

from console.sandbox import Fault
from tests.forms import fields_of
from tests.redacting import previewed
from tests.support import (
    contents,
    history_of,
    submit,
    synced,
    text_of,
    url_of,
    write_versions,
    writes,
)


@pytest.fixture
def made(workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "first\n", "one\ntwo\nthree\n")
    synced()
    return memory, ids


def agent_writes(workspace, memory, **change):
    workspace.update_memory(memory["memory_store_id"], memory["id"], **change)


def test_updates_and_deletes_carry_the_hash_they_were_planned_on(editor, sandbox, workspace, store, made):
    memory, _ = made
    submit(editor, editor.get(url_of(memory, "edit/")), content="new")
    newer = workspace.memory(store, memory["id"])
    submit(editor, editor.get(url_of(memory, "delete/")))
    update, delete = writes(sandbox)
    assert memory["content_sha256"] in str(update.body)
    assert delete.query["expected_content_sha256"] == newer["content_sha256"]


def test_a_conflict_shows_both_changes_and_keeps_the_draft(editor, workspace, store, made):
    memory, _ = made
    form = editor.get(url_of(memory, "edit/"))
    agent_writes(workspace, memory, content="one\ntheirs\nthree\n")
    page = submit(editor, form, content="one\r\nmine\r\nthree\r\n")
    assert contents(workspace, store) == {"/a.md": "one\ntheirs\nthree\n"}
    assert fields_of(page)["content"] == ["one\r\nmine\r\nthree\r\n"]
    assert all(words in text_of(page) for words in ("Their change", "theirs", "Your change", "overlap"))
    assert "Merge both" not in text_of(page)
    page = submit(editor, page)
    assert contents(workspace, store) == {"/a.md": "one\ntheirs\nthree\n"}
    submit(editor, page, do="replace")
    assert contents(workspace, store) == {"/a.md": "one\nmine\nthree\n"}


def test_a_merge_does_not_overwrite_a_second_write(editor, workspace, store, made):
    memory, _ = made
    form = editor.get(url_of(memory, "edit/"))
    agent_writes(workspace, memory, content="ONE\ntwo\nthree\n")
    page = submit(editor, form, content="one\ntwo\nthree\nfour\n")
    agent_writes(workspace, memory, content="zero\nONE\ntwo\nthree\n", path="/b.md")
    page = submit(editor, page, do="merge")
    assert contents(workspace, store) == {"/b.md": "zero\nONE\ntwo\nthree\n"}
    submit(editor, page, do="merge")
    assert contents(workspace, store) == {"/b.md": "zero\nONE\ntwo\nthree\nfour\n"}


def test_an_edit_does_not_undo_a_rename_made_meanwhile(editor, workspace, store, made):
    form = editor.get(url_of(made[0], "edit/"))
    agent_writes(workspace, made[0], path="/moved.md")
    submit(editor, form, content="new")
    assert contents(workspace, store) == {"/moved.md": "new"}


@pytest.mark.parametrize("change", [{"content": "theirs"}, {"path": "/moved.md"}])
@pytest.mark.parametrize(("page", "fields"), [("delete/", {}), ("edit/", {"path": "/mine.md"})])
def test_a_delete_or_rename_yields_to_any_change(editor, sandbox, workspace, made, change, page, fields):
    form = editor.get(url_of(made[0], page))
    agent_writes(workspace, made[0], **change)
    assert "changed" in text_of(submit(editor, form, **fields))
    assert writes(sandbox) == []


def test_a_rollback_yields_to_a_later_write(editor, workspace, store, made):
    memory, ids = made
    form = editor.get(url_of(memory, f"versions/{ids[0]}/rollback/"))
    agent_writes(workspace, memory, content="theirs")
    assert "nothing was overwritten" in text_of(submit(editor, form))
    assert contents(workspace, store) == {"/a.md": "theirs"}


def test_a_redaction_yields_to_a_later_write_and_keeps_the_draft(compliance, sandbox, workspace, made):
    preview = previewed(compliance, made[0], content="my cleaned text")
    agent_writes(workspace, made[0], content="theirs")
    page = submit(compliance, preview, do="redact")
    assert writes(sandbox) == []
    assert "my cleaned text" in text_of(page)
    assert fields_of(page)["content"] == ["theirs"]


def test_a_draft_of_a_memory_deleted_meanwhile_can_be_saved_anew(editor, workspace, store, made):
    form = editor.get(url_of(made[0], "edit/"))
    workspace.delete_memory(store, made[0]["id"])
    page = submit(editor, form, content="mine")
    assert "deleted while you were editing" in text_of(page)
    editor.post(f"/stores/{store}/memories/new/", fields_of(page))
    assert contents(workspace, store) == {"/a.md": "mine"}


def test_after_a_lost_reply_an_agents_revert_is_not_overwritten(editor, sandbox, workspace, made):
    memory, _ = made
    form = editor.get(url_of(memory, "edit/"))
    sandbox.faults.append(Fault("POST", drop="after"))
    sandbox.faults.append(
        Fault("GET", hook=lambda: agent_writes(workspace, memory, content=memory["content"]))
    )
    submit(editor, form, content="mine")
    assert history_of(workspace, memory)[1:] == [memory["content"], "mine", memory["content"]]
