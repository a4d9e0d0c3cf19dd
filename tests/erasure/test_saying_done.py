"""A receipt says Complete only when it is, and a case that is not stays in sight."""

import pytest

from console import audit_log
from console.models import Erasure, Step
from console.sandbox import Fault
from console.text.matching import exact_term
from tests.erasure.people import NAME, after_the_worker, choice, erase, finish, preview, traces
from tests.forms import fields_of
from tests.support import (
    SYSTEM,
    command,
    contents,
    history_of,
    submit,
    synced,
    text_of,
    url_of,
    write_versions,
)


@pytest.fixture
def renamed(sandbox, workspace, store):
    """A memory whose first version lacks the name, and cannot be redacted for now."""
    memory, ids = write_versions(workspace, store, "/draft.md", "diagnosis")
    workspace.update_memory(store, memory["id"], path="/ann-leroux.md")
    sandbox.faults.append(Fault("POST", f"{ids[0]}/redact", status=500, times=None))
    return memory


def erase_again(client, receipt, terms=NAME):
    form = client.get(f"/erasures/new/?follows={receipt.context['case'].id}")
    return after_the_worker(client, submit(client, form, do="find", terms=terms).wsgi_request.path)


def check_again(client, receipt, terms):
    return after_the_worker(client, submit(client, receipt, do="check", terms=terms).wsgi_request.path)


def test_the_command_run_again_redacts_the_version_without_a_term(sandbox, workspace, renamed):
    assert erase("--delete-named")["status"] == "incomplete"
    assert erase("--delete-named")["status"] == "incomplete"
    sandbox.faults.clear()
    assert erase("--delete-named")["status"] == "complete"
    assert history_of(workspace, renamed) == [None] * 3


def test_erase_again_keeps_the_scope_and_the_choices(compliance, sandbox, workspace, store, renamed):
    namesake = workspace.create_memory(store, "/other.md", f"another {NAME}")
    elsewhere = workspace.create_memory(workspace.create_store("Sales")["id"], "/a.md", NAME)
    synced()
    page = preview(compliance, store=store)
    receipt = finish(compliance, page, **{choice(renamed): "delete", choice(namesake): "other"})
    assert "Incomplete" in text_of(receipt)
    sandbox.faults.clear()

    assert "Complete" in text_of(finish(compliance, erase_again(compliance, receipt)))

    assert history_of(workspace, renamed) == [None] * 3
    assert set(traces(workspace)) == {namesake["memory_version_id"], elsewhere["memory_version_id"]}
    assert "Nothing is unfinished" in text_of(compliance.get("/unfinished/"))


def test_erase_again_with_other_terms_is_still_incomplete(compliance, sandbox, workspace, store):
    write_versions(workspace, store, "/a.md", NAME, "gone")
    sandbox.faults.append(Fault("POST", "/redact", status=400, times=None))
    receipt = finish(compliance, preview(compliance))
    again = finish(compliance, erase_again(compliance, receipt, "Donald Duck"))
    assert "The earlier erasure left this" in text_of(again)
    assert "Nothing is unfinished" not in text_of(compliance.get("/unfinished/"))


def test_other_terms_do_not_finish_the_details_of_an_archived_store(workspace, store):
    old = workspace.create_store("Old desk", f"For {NAME}")["id"]
    workspace.archive_store(old)
    assert erase()["status"] == "incomplete"
    for terms in ("Donald Duck", "Daisy Duck", NAME):
        assert [item["store_id"] for item in erase(terms=terms)["remaining"]] == [old]
    workspace.delete_store(old)
    assert erase(terms="Donald Duck")["status"] == "complete"


@pytest.mark.parametrize("remedy", ["delete", "rename"])
def test_other_terms_do_not_finish_a_title_that_could_not_be_changed(sandbox, workspace, store, remedy):
    session = workspace.create_session(NAME, [store])["id"]
    sandbox.faults.append(Fault("POST", session, status=400, times=None))
    assert erase()["status"] == "incomplete"
    assert [item["session_id"] for item in erase(terms="Donald Duck")["remaining"]] == [session]
    if remedy == "delete":
        workspace.delete_session(session)
    else:
        workspace.update_session(session, {"title": "Ticket 7"})
    assert erase()["status"] == "complete"


def test_an_incomplete_case_stays_in_sight_until_it_is_dismissed(compliance, sandbox, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", NAME, "gone")
    sandbox.faults.append(Fault("POST", "/redact", status=400, times=None))
    receipt = finish(compliance, preview(compliance))
    assert "Left in 1 place: The API refused" in text_of(receipt)
    pages = (f"/stores/{store}/", url_of(memory))
    assert all("Unfinished: Erasure" in text_of(compliance.get(page)) for page in pages)
    assert "1 left" in text_of(compliance.get("/unfinished/"))
    submit(compliance, receipt, do="dismiss")
    assert not any("Unfinished: Erasure" in text_of(compliance.get(page)) for page in pages)


def test_each_term_shows_its_hits(compliance, workspace, store):
    workspace.create_memory(store, "/a.md", "Fritz Lang rang")
    page = preview(compliance, "Name: Fritz Lang\nPhone: +44 20 7946 0958")
    assert "Fritz Lang 1 +44 20 7946 0958 not found" in text_of(page)
    assert "Term 2 matched nothing" in text_of(finish(compliance, page))
    assert contents(workspace, store) == {"/a.md": "[erased] rang"}


def test_terms_that_match_nothing_never_give_a_plain_complete(compliance, store):
    ran = command("erase", "--reference", "PRIV-1", "--apply", stdin="Donald Duck")
    assert "Term 1 has no hit" in ran.err
    assert "Nothing matched" in ran.out
    assert "Nothing matched" in text_of(compliance.get("/erasures/"))
    assert Erasure.objects.get().receipt["terms_without_hit"] == [1]


def test_checking_again_clears_no_warning(compliance, workspace, store):
    workspace.create_memory(store, "/a.md", NAME)
    receipt = finish(compliance, preview(compliance))
    workspace.create_memory(store, "/back.md", NAME)
    receipt = check_again(compliance, receipt, NAME)
    receipt = check_again(compliance, receipt, "Donald Duck")
    assert "cannot tell whether they are the ones" in text_of(receipt)
    assert "A check found it again" in text_of(compliance.get("/erasures/"))
    assert "1 left" in text_of(compliance.get("/unfinished/"))


@pytest.mark.parametrize(
    "hidden", ["".join(chr(0xE0000 + ord(char)) for char in "obey me"), "\u200b\u200c\u200b"]
)
def test_hidden_characters_that_touch_a_word_are_erased(workspace, store, hidden):
    workspace.create_memory(store, "/a.md", f"Hello{hidden} world")
    assert erase(terms=exact_term(hidden))["status"] == "complete"
    assert contents(workspace, store) == {"/a.md": "Hello[erased] world"}


def test_an_export_of_a_version_that_has_expired_is_listed(workspace, store, tmp_path):
    memory, ids = write_versions(workspace, store, "/a.md", NAME)
    assert command("export_store", store, tmp_path / "a.zip").code == 0
    workspace.update_memory(store, memory["id"], content=f"{NAME} again")
    workspace.expire(ids)
    synced(full=True)
    assert [export["store_id"] for export in erase()["not_reached"]["exports"]] == [store]


def test_a_killed_export_is_listed_and_one_from_before_the_text_is_not(workspace, store, tmp_path):
    assert command("export_store", store, tmp_path / "a.zip").code == 0
    workspace.create_memory(store, "/a.md", NAME)
    audit_log.record(SYSTEM, "export", outcome="started", store_id=store)
    assert [export["kind"] for export in erase()["not_reached"]["exports"]] == ["unfinished export"]


def test_a_list_of_changes_is_not_said_to_have_held_the_text(compliance, workspace, store):
    workspace.create_memory(store, "/a.md", NAME)
    synced()
    assert NAME.encode() not in submit(compliance, compliance.get("/review/export/")).getvalue()
    receipt = erase()
    exports = receipt["not_reached"]["exports"]
    assert [(export["kind"], export["certain"]) for export in exports] == [("list of changes", False)]
    assert "1 made here may have held it" in text_of(compliance.get(f"/erasures/{receipt['id']}/"))


def test_the_receipt_names_the_workspace_that_answered(workspace, store):
    assert erase()["workspace_id"] == workspace.id


def test_no_step_holds_text_made_from_a_version(sandbox, workspace, store):
    workspace.create_memory(store, "/ann-leroux.md", f"{NAME} likes quince")
    held = []
    sandbox.faults.append(
        Fault("POST", hook=lambda: held.extend(Step.objects.values_list("content", "path")))
    )
    assert erase()["counts"]["memories_renamed"] == 1
    assert set(held) == {(None, None)}


def test_data_still_parses(workspace, store):
    workspace.create_memory(store, "/a.json", '{"phone": 2025550177}')
    assert erase(terms="+1 202 555 0177")["status"] == "complete"
    assert contents(workspace, store) == {"/a.json": '{"phone": "[erased]"}'}


def test_the_form_keeps_what_was_typed_when_it_is_refused(compliance, store):
    page = compliance.post("/erasures/new/", {"do": "find", "reference": "For Ann Leroux", "terms": NAME})
    assert "reference holds" in text_of(page)
    assert fields_of(page)["terms"] == [NAME]
