import pytest

from tests.forms import fields_of
from tests.support import AWKWARD, contents, submit, synced, url_of, write_versions, writes


@pytest.mark.parametrize("text", AWKWARD)
def test_only_what_was_changed_changes(editor, sandbox, workspace, store, text):
    memory = workspace.create_memory(store, "/a b .md ", text)
    synced()
    form = editor.get(url_of(memory, "edit/"))
    submit(editor, form)
    assert writes(sandbox) == []
    submit(editor, form, content=fields_of(form)["content"][0].replace("MIDDLE", "new"))
    assert contents(workspace, store) == {"/a b .md ": text.replace("MIDDLE", "new")}


@pytest.mark.parametrize("text", [*AWKWARD, ""])
def test_a_rollback_restores_the_exact_bytes(editor, workspace, store, text):
    memory, ids = write_versions(workspace, store, "/a.md", text, "later")
    synced()
    submit(editor, editor.get(url_of(memory, f"versions/{ids[0]}/rollback/")))
    assert contents(workspace, store) == {"/a.md": text}


def test_editing_a_stores_name_leaves_its_other_fields_alone(editor, sandbox, workspace):
    details = {"description": "\none\r\ntwo\n ", "metadata": {" key ": " a\r\nb ", "items": ""}}
    store = workspace.create_store("Old", **details)["id"]
    synced()
    form = editor.get(f"/stores/{store}/edit/")
    submit(editor, form)
    assert writes(sandbox) == []
    submit(editor, form, name="New")
    assert workspace.store(store).items() >= (details | {"name": "New"}).items()
