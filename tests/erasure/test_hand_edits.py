"""A receipt is Complete only if what was taken out by hand has left the memory."""

import pytest

from console.erasure import cases, runner
from console.models import Erasure
from tests.erasure.people import EMAIL, NAME, after_the_worker, choice, erase, finish, preview, traces
from tests.support import SYSTEM, contents, submit, text_of, write_versions

TEXT = f"{NAME}\nhas diabetes\nmiddle\nend {EMAIL}\n"
LOST = "the edit by hand could not be saved"
NOT_APPLIED = "An edit by hand was not applied"


def edit_by_hand(client, url, memory, content):
    form = client.get(f"{url}matches/{choice(memory).removeprefix('choice-')}/edit/")
    return submit(client, form, content=content)


@pytest.fixture
def memory(workspace, store):
    return write_versions(workspace, store, "/a.md", TEXT)[0]


@pytest.fixture
def edited(compliance, memory):
    url = preview(compliance, NAME).wsgi_request.path
    return edit_by_hand(compliance, url, memory, f"middle\r\nend {EMAIL}\r\n")


@pytest.mark.parametrize("name", [NAME, "She"])
def test_a_clash_with_an_agents_write_is_reported(compliance, workspace, store, memory, edited, name):
    written = f"{name}\nhas diabetes, type 2\nmiddle\nend {EMAIL}\n"
    workspace.update_memory(store, memory["id"], content=written)
    receipt = finish(compliance, edited)
    assert Erasure.objects.get().receipt["status"] == "incomplete"
    assert LOST in text_of(receipt)
    assert contents(workspace, store) == {"/a.md": written}

    again = submit(compliance, receipt, do="follow-up")
    page = after_the_worker(compliance, again.wsgi_request.path)
    assert NOT_APPLIED in text_of(page)
    page = submit(compliance, page, for_all="replace")
    assert "1 of the matches still need your decision" in text_of(submit(compliance, page, do="erase"))
    assert contents(workspace, store) == {"/a.md": written}
    finish(compliance, page, **{choice(memory): "replace"})
    assert traces(workspace, NAME) == []


@pytest.mark.parametrize("name", [NAME, "She"])
def test_a_command_leaves_a_lost_edit_to_a_person(compliance, workspace, store, memory, edited, name):
    written = TEXT.replace("diabetes", "diabetes, type 2").replace(NAME, name)
    workspace.update_memory(store, memory["id"], content=written)
    finish(compliance, edited)
    for _ in range(2):
        receipt = erase("--may-be-absent", terms=NAME)
        assert [LOST in item["reason"] for item in receipt["remaining"]] == [True]
    assert contents(workspace, store) == {"/a.md": written}

    again = submit(compliance, compliance.get(f"/erasures/{receipt['id']}/"), do="follow-up")
    assert NOT_APPLIED in text_of(after_the_worker(compliance, again.wsgi_request.path))


def test_a_lost_edit_can_be_made_again(compliance, workspace, store, memory, edited):
    workspace.update_memory(store, memory["id"], content=TEXT.replace("diabetes", "diabetes, type 2"))
    url = submit(compliance, finish(compliance, edited), do="follow-up").wsgi_request.path
    after_the_worker(compliance, url)
    finish(compliance, edit_by_hand(compliance, url, memory, "middle\r\n"))
    assert contents(workspace, store) == {"/a.md": "middle\n"}
    assert Erasure.objects.latest("created_at").receipt["status"] == "complete"


def test_an_edit_that_an_agent_has_made_too_is_no_clash(compliance, workspace, store, memory, edited):
    workspace.update_memory(store, memory["id"], content=f"middle\nend {EMAIL}\n")
    finish(compliance, edited)
    assert (Erasure.objects.get().receipt["status"], traces(workspace, NAME)) == ("complete", [])


def test_an_edit_is_saved_although_the_term_has_gone(compliance, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", f"{NAME}\none\nhas diabetes\nend\n")
    url = preview(compliance, NAME).wsgi_request.path
    page = edit_by_hand(compliance, url, memory, "one\r\nend\r\n")
    workspace.update_memory(store, memory["id"], content="one\nhas diabetes\nend\n")
    finish(compliance, page)
    assert contents(workspace, store) == {"/a.md": "one\nend\n"}
    assert Erasure.objects.get().receipt["status"] == "complete"


@pytest.mark.parametrize("terms", [EMAIL, NAME])
def test_an_approved_edit_that_another_erasure_wipes_is_reported(compliance, edited, terms):
    url = submit(compliance, edited, do="erase").wsgi_request.path
    other = cases.open_text_case(reference="PRIV-2", terms=terms, scope=[], by=SYSTEM, flags={"apply": True})
    case = Erasure.objects.get(reference="PRIV-1")
    # It waits, as in an outage, and so shares no step.
    Erasure.objects.filter(id=case.id).update(resume_at=case.created_at)
    runner.finish([other])
    receipt = after_the_worker(compliance, url)
    assert LOST in text_of(receipt)

    again = submit(compliance, receipt, do="follow-up")
    page = text_of(after_the_worker(compliance, again.wsgi_request.path))
    assert NOT_APPLIED in page
    assert "/a.md" in page
