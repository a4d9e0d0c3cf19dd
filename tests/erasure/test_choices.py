"""Nothing irreversible happens beyond what the person chose and saw."""

from console.mirror import scrub
from console.models import Erasure, Match
from tests.erasure.people import NAME, after_the_worker, choice, finish, preview
from tests.forms import fields_of
from tests.redacting import redacted
from tests.support import (
    contents,
    files_holding,
    submit,
    synced,
    text_of,
    url_of,
    write_versions,
    writes,
)


def edit_form(client, page, memory):
    return client.get(f"{page.wsgi_request.path}matches/{choice(memory).removeprefix('choice-')}/edit/")


def test_a_bulk_choice_spares_someone_else(compliance, workspace, store):
    other, _ = (workspace.create_memory(store, path, NAME) for path in ("/other.md", "/hers.md"))
    page = submit(compliance, preview(compliance), for_all="delete", **{choice(other): "other"})
    finish(compliance, page)
    assert contents(workspace, store) == {"/other.md": NAME}


def test_choices_changed_on_another_page_stop_the_approval(compliance, admin, sandbox, workspace, store):
    for number in range(27):
        workspace.create_memory(store, f"/{number}.md", NAME)
    mine = preview(compliance)
    submit(admin, admin.get(mine.wsgi_request.path), for_all="delete")
    assert "Someone changed the choices" in text_of(submit(compliance, mine, do="erase"))
    assert Erasure.objects.get().state == "preview"


def test_a_decision_made_in_another_tab_stops_the_approval(compliance, workspace, store):
    named = workspace.create_memory(store, "/ann-leroux.md", "x")
    mine = preview(compliance)
    submit(compliance, mine, page="1", **{choice(named): "delete"})
    assert "Someone changed the choices" in text_of(submit(compliance, mine, do="erase"))


def test_a_store_is_not_deleted_around_a_memory_that_is_to_stay(admin, sandbox, workspace):
    own = workspace.create_store(NAME)["id"]
    other = workspace.create_memory(own, "/a.md", NAME)
    page = preview(admin)
    assert "chose to keep" in text_of(
        submit(admin, page, do="erase", **{choice(own): "delete", choice(other): "other"})
    )
    after_the_worker(admin, page.wsgi_request.path)
    assert writes(sandbox) == []


def test_someone_elses_memory_is_asked_about_again_after_a_write(compliance, workspace, store):
    other = workspace.create_memory(store, "/a.md", NAME)
    page = preview(compliance)
    workspace.update_memory(store, other["id"], content=f"{NAME} again")
    second = finish(compliance, page, **{choice(other): "other"})
    assert "was marked as someone else" in text_of(second)
    assert "still need your decision" in text_of(submit(compliance, second, do="erase"))


def test_a_hand_edit_survives_a_write_that_the_mirror_has_seen(compliance, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", f"{NAME}\nmiddle\nend\n")
    form = edit_form(compliance, preview(compliance), memory)
    workspace.update_memory(store, memory["id"], content=f"{NAME}\nmiddle\nthe end\n")
    synced()
    finish(compliance, submit(compliance, form, content="Someone\r\nmiddle\r\nend\r\n"))
    assert contents(workspace, store) == {"/a.md": "Someone\nmiddle\nthe end\n"}


def test_a_redaction_reaches_a_waiting_hand_edit(compliance, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", f"{NAME} quincejelly")
    submit(compliance, edit_form(compliance, preview(compliance), memory), content="quincejelly")
    redacted(compliance, memory, content=NAME)
    assert Match.objects.get().content is None
    assert scrub.run()
    assert files_holding("quincejelly") == []


def test_an_open_editor_does_not_bring_an_erased_path_back(compliance, workspace, store):
    memory = workspace.create_memory(store, "/ann-leroux.md", "likes tea")
    page = preview(compliance)
    form = compliance.get(url_of(memory, "edit/"))
    finish(compliance, page, **{choice(memory): "replace"})
    conflict = submit(compliance, form, content="likes coffee")
    assert "may have been redacted" in text_of(conflict)
    assert fields_of(conflict)["path"] == ["/[erased].md"]
