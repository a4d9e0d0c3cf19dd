import pytest

from console.sandbox import Fault
from tests.forms import fields_of
from tests.support import submit, synced, text_of


@pytest.fixture
def store(workspace):
    return workspace.create_store("Notes", "one\ntwo\nthree", {"team": "red", "tier": "1"})["id"]


@pytest.fixture
def form(editor, store):
    synced()
    return editor.get(f"/stores/{store}/edit/")


def details(workspace, store):
    found = workspace.store(store)
    return found["name"], found["description"], found["metadata"]


def test_a_conflict_shows_the_other_change_and_a_second_save_keeps_it(editor, workspace, store, form):
    workspace.update_store(store, description="theirs", metadata={"team": "blue", "tier": None, "new": "x"})
    page = submit(editor, form, name="Mine")
    assert details(workspace, store)[0] == "Notes"
    assert all(words in text_of(page) for words in ("Their change", "three", "red", "blue", "tier"))
    submit(editor, page)
    assert details(workspace, store) == ("Mine", "theirs", {"team": "blue", "new": "x"})


def test_different_lines_and_different_keys_merge(editor, workspace, store, form):
    workspace.update_store(store, description="ONE\ntwo\nthree", metadata={"team": "blue"})
    page = submit(editor, form, description="one\r\ntwo\r\nTHREE", key=["team", "own"], value=["red", "me"])
    assert "You changed this too" not in text_of(page)
    submit(editor, page)
    assert details(workspace, store) == ("Notes", "ONE\ntwo\nTHREE", {"team": "blue", "own": "me"})


def test_what_both_changed_is_named_and_replaced_only_by_a_second_save(editor, workspace, store, form):
    workspace.update_store(store, name="Theirs", description="theirs")
    page = submit(editor, form, name="Mine")
    assert text_of(page).count("You changed this too") == 1
    assert details(workspace, store)[0] == "Theirs"
    workspace.update_store(store, metadata={"tier": "2"})
    page = submit(editor, page)
    assert details(workspace, store)[0] == "Theirs"
    submit(editor, page)
    assert details(workspace, store) == ("Mine", "theirs", {"team": "red", "tier": "2"})


def test_a_mistake_in_the_form_does_not_hide_the_other_change(editor, workspace, store, form):
    workspace.update_store(store, description="theirs")
    page = submit(editor, form, key=["team", "team"], value=["red", "blue"])
    assert "same key" in text_of(page)
    page = submit(editor, page, key=["team", "tier"], value=["green", "1"])
    submit(editor, page)
    assert details(workspace, store) == ("Notes", "theirs", {"team": "green", "tier": "1"})


def test_nothing_is_saved_while_the_store_cannot_be_read_again(editor, sandbox, workspace, store, form):
    workspace.update_store(store, description="theirs")
    fault = Fault("GET", f"{store}$", status=500, times=None)
    sandbox.faults.append(fault)
    page = submit(editor, form, name="Mine", description="mine")
    assert details(workspace, store)[:2] == ("Notes", "theirs")
    assert (fields_of(page)["name"], fields_of(page)["description"]) == (["Mine"], ["mine"])
    fault.lift()
    assert "You changed this too" in text_of(submit(editor, page))


@pytest.mark.parametrize("base", ["{", "[1]", '{"name": 1, "description": "", "metadata": {}}'])
def test_a_damaged_form_writes_nothing(editor, workspace, store, form, base):
    page = submit(editor, form, base=base, description="mine")
    assert fields_of(page)["description"] == ["mine"]
    assert details(workspace, store)[1] == "one\ntwo\nthree"


def test_a_description_outlives_its_store(editor, workspace, store, form):
    workspace.create_store("Another")
    synced()
    workspace.delete_store(store)
    synced()
    assert "my draft" in text_of(submit(editor, form, description="my draft"))
