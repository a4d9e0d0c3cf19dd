"""For more than a few requests, the worker prepares Approve together and carries it out."""

import pytest

from console.erasure import batch, hooks
from console.models import Erasure, Role
from console.text import people
from tests.erasure.batches import add_list, statuses, work
from tests.erasure.customers import identity, request_list, still_there
from tests.forms import fields_of
from tests.support import command, submit, synced, text_of, writes

URL = "/erasures/together/"
ALL = {"R-0", "R-1", "R-2"}


@pytest.fixture(autouse=True)
def opened(compliance, other, monkeypatch):
    monkeypatch.setattr(batch, "FEW", 1)
    for number in range(3):
        other.put(f"/{number}.md", f"Wrote to {identity(number)[1]} today.")
    add_list(compliance, request_list(3))


def test_neither_the_page_nor_its_button_searches(compliance, workspace, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(people, "investigate")
        register = submit(compliance, compliance.get(URL))
    assert text_of(register).count("Approved") == 3
    work()
    assert statuses() == dict.fromkeys(ALL, "complete")
    assert still_there(workspace, 3) == set()


def test_the_page_waits_for_the_worker(compliance):
    Erasure.objects.update(batch_row=None, batch_row_at=None)
    assert "Working out" in text_of(compliance.get(URL))
    assert "HX-Refresh" not in compliance.get(URL, headers={"HX-Request": "true"})
    hooks.prepare_batches(0)
    assert "HX-Refresh" in compliance.get(URL, headers={"HX-Request": "true"})
    assert len(fields_of(compliance.get(URL))["approve"]) == 3


@pytest.mark.parametrize("after_the_click", [False, True])
def test_a_request_that_has_grown_comes_back(compliance, workspace, other, after_the_click):
    if after_the_click:
        submit(compliance, compliance.get(URL))
    other.put("/new.md", f"Call {identity(1)[1]} back.")
    synced()
    if not after_the_click:
        submit(compliance, compliance.get(URL))
    work()
    assert still_there(workspace, 3) == {"R-1"}
    assert Erasure.objects.get(reference="R-1").state == "preview"
    assert "Cleans 2 memories" in text_of(compliance.get(URL))


def test_what_a_hold_kept_out_of_the_list_is_not_erased_once_it_is_released(compliance, sandbox, store):
    command("hold", "--reference", "LIT-1", "--store", store, "--apply")
    Erasure.objects.update(batch_row_at=None)
    work()
    page = compliance.get(URL)
    assert command("hold", "--reference", "LIT-1", "--release", "--apply").code == 0
    submit(compliance, page)
    work()
    assert writes(sandbox) == []
    assert text_of(compliance.get(URL)).count("Changed before it could be approved") == 3


def test_an_approval_does_not_outlast_the_role(compliance, sandbox):
    submit(compliance, compliance.get(URL))
    compliance.user.role = Role.EDITOR
    compliance.user.save()
    work()
    assert writes(sandbox) == []
    assert batch.undecided().count() == 3


def test_a_request_with_a_question_that_the_list_did_not_show_comes_back(compliance, other):
    page = compliance.get(URL)
    other.put("/new.md", f"Mr {identity(1)[0].split()[-1]} rang.")
    synced()
    submit(compliance, page)
    work()
    assert not Erasure.objects.get(reference="R-1").plans.exists()
    assert "1 question unanswered" in text_of(compliance.get(URL))


def test_the_total_follows_the_ticks_and_a_tick_approves_nothing(compliance, workspace):
    page = compliance.get(URL)
    assert "With 3 requests ticked: Cleans 3 memories" in text_of(page)
    ticks = {"approve": fields_of(page)["approve"][:2]}
    total = compliance.post(URL, ticks, headers={"HX-Request": "true"})
    assert "With 2 requests ticked: Cleans 2 memories" in text_of(total)
    work()
    assert still_there(workspace, 3) == ALL


def break_the_search_for(number, monkeypatch):
    investigate = people.investigate

    def failing(requests, workspace):
        assert all(identity(number)[1] not in request.person.emails for request in requests)
        return investigate(requests, workspace)

    monkeypatch.setattr(people, "investigate", failing)


@pytest.mark.parametrize("few", [1, 10])
@pytest.mark.parametrize("before_the_page", [False, True])
def test_a_request_whose_search_fails_holds_up_no_other(
    compliance, workspace, monkeypatch, few, before_the_page
):
    monkeypatch.setattr(batch, "FEW", few)
    if before_the_page:
        break_the_search_for(1, monkeypatch)
        Erasure.objects.update(batch_row=None, batch_row_at=None)
        work()
    page = compliance.get(URL)
    break_the_search_for(1, monkeypatch)
    failing = Erasure.objects.get(reference="R-1")
    submit(compliance, page)
    compliance.post(URL, {"approve": f"{failing.id} "})
    work()
    assert still_there(workspace, 3) == {"R-1"}
    assert statuses() == {"R-0": "complete", "R-2": "complete"}
    page = compliance.get(URL)
    assert "Its search met an internal error" in text_of(page)
    assert "Tell whoever runs the console" in text_of(page)
    assert "Nothing" not in text_of(page)
    assert "unanswered" not in text_of(page)
    assert "approve" not in fields_of(page)


def test_a_request_whose_search_fails_says_so_and_can_be_cancelled(compliance, monkeypatch, caplog):
    break_the_search_for(1, monkeypatch)
    url = Erasure.objects.get(reference="R-1").get_absolute_url()
    page = compliance.get(url)
    assert page.status_code == 500
    assert b"The search met an internal error" in page.content
    assert b'value="erase"' not in page.content
    assert "could not be searched for" in caplog.text
    assert b"Cancel this request" in page.content
    submit(compliance, page, do="stop")
    assert Erasure.objects.get(reference="R-1").state == Erasure.State.CANCELLED
