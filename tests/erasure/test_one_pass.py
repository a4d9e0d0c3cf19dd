"""Requests are answered one by one, approved together, and share their verification."""

import re
import threading
from datetime import datetime

import pytest
from django.db import connections
from django.utils import timezone

from console.erasure import hooks, receipts
from console.mirror import scrub
from console.models import Erasure, StoresRead
from console.sandbox import Fault
from tests.erasure.batches import add_list, answer_yes, open_and_answer, statuses, work
from tests.erasure.customers import identity, plant, quiet_store, request_list, still_there
from tests.erasure.roeder import approve, erase_people
from tests.forms import fields_of
from tests.support import submit, synced, text_of, writes

URL = "/erasures/together/"


@pytest.fixture
def team(workspace):
    team = plant(workspace, 40, mentioned=10)
    synced()
    return team


def passes(sandbox, workspace):
    """How often a store that concerns nobody was read."""
    quiet = quiet_store(workspace)
    return sum(call.path.endswith(f"{quiet}/memory_versions") for call in sandbox.calls)


def approve_alone(client, case):
    page = client.get(case.get_absolute_url())
    client.post(case.get_absolute_url(), {"do": "erase", "seen": page.context["seen"]})


def test_next_request_visits_each_once_and_ends_at_approving_together(compliance, team):
    add_list(compliance, request_list(3))
    page = compliance.get(compliance.get("/erasures/").context["first_undecided"].get_absolute_url())
    visited = []
    for _ in range(3):
        visited.append(page.context["case"].reference)
        page = compliance.get(
            re.search(r'href="([^"]+)">Next request', page.content.decode())[1], follow=True
        )
    assert (visited, page.wsgi_request.path) == (["R-0", "R-1", "R-2"], URL)


def test_a_batch_shares_one_pass_and_one_scrub_and_takes_what_was_said(
    compliance, admin, sandbox, workspace, team, monkeypatch, settings
):
    open_and_answer(compliance, 6)
    assert "Requests that now wait for an admin: 6" in text_of(submit(compliance, compliance.get(URL)))
    budget = (settings.CONSOLE_READS_PER_MINUTE, settings.CONSOLE_WRITES_PER_MINUTE)
    settings.CONSOLE_READS_PER_MINUTE = 60
    settings.CONSOLE_WRITES_PER_MINUTE = 15
    page = admin.get("/erasures/approvals/", follow=True)
    settings.CONSOLE_READS_PER_MINUTE, settings.CONSOLE_WRITES_PER_MINUTE = budget
    assert "about 2 minutes" in text_of(page)
    rewrite = scrub.files.rewrite
    rewrites = []
    monkeypatch.setattr(scrub.files, "rewrite", lambda: rewrites.append(1) or rewrite())
    sandbox.calls.clear()
    approved_at = timezone.now().replace(microsecond=0)

    submit(admin, page)
    work()

    assert still_there(workspace, 10) == {"R-6", "R-7", "R-8", "R-9"}
    assert list(statuses().values()) == ["complete"] * 6
    assert (passes(sandbox, workspace), len(rewrites)) == (1, 1)
    said = page.context["estimate"]
    assert said.writes == len(writes(sandbox))
    assert said.reads == pytest.approx(len(sandbox.calls) - said.writes, rel=0.2)
    for case in Erasure.objects.all():
        assert (case.receipt["stores_read"], case.receipt["counts"]["stores_deleted"]) == (35, 1)
        assert datetime.fromisoformat(case.receipt["as_of"]) >= approved_at


def test_only_what_was_shown_and_ticked_is_approved(admin, workspace, team):
    add_list(admin, request_list(4))
    for case in Erasure.objects.exclude(reference="R-3"):
        answer_yes(admin, case)
    page = admin.get(URL)
    assert "1 question unanswered" in text_of(page)
    ticked = fields_of(page)["approve"]
    assert len(ticked) == 3
    workspace.create_memory(team, "/new.md", f"Wrote to {identity(1)[1]}")
    synced()

    after = submit(admin, page, approve=ticked[:2])
    work()

    assert "changed after you opened the page, and were not approved: 1" in text_of(after)
    assert still_there(workspace, 4) == {"R-1", "R-2", "R-3"}


def test_cases_approved_during_a_pass_are_erased_at_once_and_share_the_next(admin, sandbox, workspace, team):
    first, *later = open_and_answer(admin, 4)
    left_meanwhile = []

    def approve_the_others():
        for case in later:
            approve_alone(admin, case)
            work()
        left_meanwhile.append(still_there(workspace, 4))
        connections.close_all()

    def meanwhile():
        thread = threading.Thread(target=approve_the_others)
        thread.start()
        thread.join()

    approve_alone(admin, first)
    sandbox.calls.clear()
    sandbox.faults.append(Fault("GET", f"{quiet_store(workspace)}/memory_versions$", hook=meanwhile))
    work()

    assert left_meanwhile == [set()]
    assert list(statuses().values()) == ["complete"] * 4
    assert passes(sandbox, workspace) == 2


def test_a_check_shares_the_pass_of_a_verification(admin, sandbox, workspace, team):
    first, second = open_and_answer(admin, 2)
    approve(admin, admin.get(first.get_absolute_url()))
    approve_alone(admin, second)
    admin.post(first.get_absolute_url(), {"do": "check"})
    sandbox.calls.clear()
    work()
    first.refresh_from_db()
    assert ([check["status"] for check in first.receipt["checks"]], passes(sandbox, workspace)) == (
        ["complete"],
        1,
    )


def test_previews_do_not_wait_for_the_pass_of_an_access_request(patient, compliance, sandbox, team):
    sandbox.faults.append(Fault(status=529, times=None))
    listed = "ticket,id,type\nR-0,C-50000,access\nR-1,C-50001,erase\n"
    submit(compliance, compliance.post("/erasures/list/", {"do": "read", "text": listed}), do="open")
    hooks.make_previews(0)
    assert dict(Erasure.objects.values_list("reference", "state")) == {"R-0": "searching", "R-1": "preview"}


def test_an_unread_store_makes_every_receipt_incomplete(admin, sandbox, workspace, team):
    open_and_answer(admin, 2)
    sandbox.faults.append(Fault("GET", quiet_store(workspace), status=500, times=None))
    submit(admin, admin.get(URL))
    work()
    assert statuses() == {"R-0": "incomplete", "R-1": "incomplete"}


def test_a_case_that_waits_for_its_store_holds_up_no_other(patient, admin, sandbox, workspace, team):
    open_and_answer(admin, 3)
    troubled = next(store["id"] for store in workspace.stores() if store["name"] == "user_0000")
    sandbox.faults.append(Fault("DELETE", troubled, status=500, times=None))
    submit(admin, admin.get(URL))
    hooks.run_erasures(0)
    assert statuses() == {"R-1": "complete", "R-2": "complete"}


def test_an_internal_error_in_one_case_holds_up_no_other(sandbox, workspace, team, monkeypatch):
    build = receipts.build

    def fail_for_one(scan, *args, **options):
        assert scan.case.reference != "R-1"
        return build(scan, *args, **options)

    monkeypatch.setattr(receipts, "build", fail_for_one)
    sandbox.calls.clear()
    results = erase_people("--delete-stores", listed=request_list(5))
    assert [result["status"] == "complete" for result in results] == [True, False, True, True, True]
    assert passes(sandbox, workspace) == 1


def test_receipts_share_one_list_of_stores_and_deleting_a_store_takes_no_read(sandbox, workspace, team):
    printed = erase_people("--delete-stores", listed=request_list(3))
    left = sorted(store["id"] for store in workspace.stores())
    assert [receipt["scope"] for receipt in printed] == [{"all_stores": True, "store_ids": left}] * 3
    assert StoresRead.objects.count() == 1
    deleted = {call.path for call in sandbox.calls if call.method == "DELETE"}
    assert len(deleted) == 3
    assert not [call for call in sandbox.calls if call.method == "GET" and call.path in deleted]
