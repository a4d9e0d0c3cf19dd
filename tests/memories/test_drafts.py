import pytest

from tests.forms import fields_of
from tests.support import contents, submit, synced, text_of, url_of


@pytest.fixture
def memory(workspace, store):
    made = workspace.create_memory(store, "/a.md", "one\r\ntwo\r\nthree\r\n")
    synced()
    return made


@pytest.fixture
def form(editor, memory):
    return editor.get(url_of(memory, "edit/"))


@pytest.mark.parametrize("noticed", [False, True])
def test_a_draft_outlives_its_store(editor, workspace, store, form, noticed):
    new = editor.get(f"/stores/{store}/memories/new/")
    workspace.create_store("Another")
    synced()
    workspace.delete_store(store)
    if noticed:
        synced()
    for page in (form, new):
        assert "my draft" in text_of(submit(editor, page, content="my draft", path="/b.md"))


@pytest.mark.parametrize(
    ("text", "redacted", "saved"),
    [
        ("one\r\ntwo\r\n", False, "one\r\nTWO\r\n"),
        ("one\r\ntwo\r\n", True, "one\r\nTWO\r\n"),
        ("one\ntwo\r\n", False, "one\nTWO\r\n"),
    ],
)
def test_saving_a_memory_deleted_meanwhile_keeps_its_line_endings(
    editor, workspace, store, text, redacted, saved
):
    memory = workspace.create_memory(store, "/a.md", text)
    form = editor.get(url_of(memory, "edit/"))
    workspace.delete_memory(store, memory["id"])
    if redacted:
        workspace.redact(store, memory["memory_version_id"])
    page = submit(editor, form, content="one\r\nTWO\r\n")
    page = editor.post(f"/stores/{store}/memories/new/", fields_of(page) | {"path": "/a/../b"})
    submit(editor, page, path="/a.md")
    assert contents(workspace, store) == {"/a.md": saved}


@pytest.mark.parametrize("do", ["merge", "replace"])
@pytest.mark.parametrize(("choice", "path"), [("theirs", "/theirs.md"), ("mine", "/mine.md")])
def test_when_both_renamed_the_person_chooses_the_path(
    editor, workspace, store, memory, form, do, choice, path
):
    workspace.update_memory(store, memory["id"], path="/theirs.md")
    page = submit(editor, form, content="one\r\ntwo\r\nmine\r\n", path="/mine.md")
    page = submit(editor, page, do=do)
    assert list(contents(workspace, store)) == ["/theirs.md"]
    assert "You both renamed it" in text_of(page)
    submit(editor, page, do=do, keep_path=choice)
    assert contents(workspace, store) == {path: "one\r\ntwo\r\nmine\r\n"}


def test_the_same_rename_on_both_sides_needs_no_choice(editor, workspace, store, memory, form):
    workspace.update_memory(store, memory["id"], path="/b.md", content="ONE\r\ntwo\r\nthree\r\n")
    page = submit(editor, form, content="one\r\ntwo\r\nmine\r\n", path="b.md")
    submit(editor, page, do="merge")
    assert contents(workspace, store) == {"/b.md": "ONE\r\ntwo\r\nmine\r\n"}
