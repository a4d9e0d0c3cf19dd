"""A case that may not go on is left out of a shared write, and holds up no other."""

import pytest

from console.erasure import cases
from console.erasure.person import requests
from console.erasure.person.subject import People
from console.models import AuditEvent, Erasure, Role, User
from console.sandbox import Fault
from tests.erasure.batches import statuses, work
from tests.erasure.customers import identity
from tests.erasure.sharing import REREAD, approve, done, from_the_server, opened, table
from tests.support import SYSTEM, command, contents, history_of


@pytest.mark.parametrize("at_the_last_moment", [False, True])
@pytest.mark.parametrize("number", [0, 1])
@pytest.mark.parametrize("how", ["cancelled", "role lost"])
def test_a_case_that_may_not_go_on_is_left_out(
    admin, compliance, sandbox, workspace, store, calls, how, number, at_the_last_moment
):
    batch = opened(admin)
    stopped = batch.pop(number)
    approve([stopped], by=compliance.user.actor)
    approve(batch)

    def stop():
        if how == "cancelled":
            cases.stop(stopped, by=SYSTEM)
        else:
            User.objects.filter(id=compliance.user.id).update(role=Role.EDITOR)

    if at_the_last_moment:
        sandbox.faults.append(Fault(*REREAD, hook=from_the_server(stop)))
    else:
        stop()
    work()

    assert history_of(workspace, calls) == [None, table(number, 3, 4)]
    assert statuses() == {stopped.reference: "incomplete"} | {case.reference: "complete" for case in batch}
    assert done(stopped.reference) == (0, 0)
    assert not AuditEvent.objects.filter(reference=stopped.reference, action="update", outcome="done")


def test_cases_that_wait_for_a_person_are_left_out(admin, compliance, workspace, store, calls):
    own = workspace.create_store("user_1", "", {"customer_id": identity(1)[2]})["id"]
    workspace.create_memory(own, "/profile.md", f"- Name: {identity(1)[0]}\n")
    first, for_admin, _undecided, last = opened(admin, 4)
    requests.answer(
        for_admin, {each.key: True for each in requests.scan_for_page(for_admin).report.open_questions}
    )
    approve([first, for_admin, last], by=compliance.user.actor)
    work()

    assert [case.state for case in Erasure.objects.order_by("reference")][1:3] == ["approval", "preview"]
    assert statuses() == {"R-0": "complete", "R-3": "complete"}
    assert history_of(workspace, calls) == [None, table(1, 2, 4)]


def test_a_place_with_an_open_question_stays(admin, workspace, store):
    maybe = f"\nMr {identity(1)[0].split()[-1]} rang.\n"
    workspace.create_memory(store, "/calls.md", table(0, 2, 3, 4) + maybe)
    workspace.create_memory(store, "/sure.md", table(0, 1, 3, 4))
    approve(opened(admin))
    work()

    assert contents(workspace, store) == {"/calls.md": table(3, 4) + maybe, "/sure.md": table(3, 4)}
    assert statuses() == {"R-0": "complete", "R-1": "incomplete", "R-2": "complete"}


def test_a_hold_at_the_last_moment_keeps_the_memory_for_all(admin, sandbox, workspace, store, calls):
    workspace.create_memory(workspace.create_store("Sales")["id"], "/free.md", table(0, 1, 2, 3, 4))
    approve(opened(admin))
    place_hold = from_the_server(lambda: command("hold", "--reference", "LIT-1", "--store", store, "--apply"))
    sandbox.faults.append(Fault("GET", f"/memories/{calls['id']}$", hook=place_hold))
    work()

    assert history_of(workspace, calls) == [table(0, 1, 2, 3, 4)]
    assert list(statuses().values()) == ["incomplete"] * 3
    assert [done(f"R-{number}") for number in range(3)] == [(1, 1)] * 3


@pytest.mark.parametrize("number", [0, 1])
def test_a_fault_in_one_case_holds_up_no_other(admin, workspace, store, calls, monkeypatch, number):
    clean_head = People.clean_head

    def fail_for_one(subject, *args):
        assert subject.case.reference != f"R-{number}"
        return clean_head(subject, *args)

    approve(opened(admin))
    monkeypatch.setattr(People, "clean_head", fail_for_one)
    work()

    assert history_of(workspace, calls) == [None, table(number, 3, 4)]
    assert [key for key, status in statuses().items() if status != "complete"] == [f"R-{number}"]
