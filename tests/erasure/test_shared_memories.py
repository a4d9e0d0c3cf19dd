"""Requests that are erased together write a memory that they share once, and each stays its own case."""

import json
import random

import pytest
from django.db import connections

from console import budget
from console.erasure import approval, cases, neighbours, runner
from console.erasure.person import memory_choices, requests
from console.erasure.person.subject import People
from console.mirror import store_list
from console.models import AuditEvent, Erasure, Match, Role, User
from console.sandbox import Fault
from tests.erasure.batches import add_list, statuses, work
from tests.erasure.customers import identity, request_list, still_there
from tests.erasure.killing import kill_after
from tests.support import SYSTEM, command, contents, history_of, synced, write_versions, writes

UPDATE = ("POST", "/memories/[^/]+$")
REREAD = ("GET", "/memories/[^/]+$")


def table(*numbers):
    rows = "".join(f"| {name} | {email} | call back |\n" for name, email, _ in map(identity, numbers))
    return f"| Name | E-mail | Next |\n|---|---|---|\n{rows}"


def opened(client, how_many=3):
    synced()
    add_list(client, request_list(how_many))
    return list(Erasure.objects.order_by("reference"))


def approve(batch, by=SYSTEM):
    for case in batch:
        case.refresh_from_db()
        requests.approve(case, seen=requests.scan_for_page(case).work.digest(), by=by)


def done(reference):
    """How many memories its receipt says were cleaned, and how many versions redacted."""
    counts = Erasure.objects.get(reference=reference).receipt["counts"]
    return counts["memories_cleaned"], counts["versions_redacted"]


def from_the_server(action):
    """For a fault's hook, which runs on one of the sandbox's threads."""

    def hook():
        action()
        connections.close_all()

    return hook


@pytest.fixture
def calls(workspace, store):
    """A memory with three people who ask to be erased, and two who do not."""
    return workspace.create_memory(store, "/calls.md", table(0, 1, 2, 3, 4))


def test_each_shared_memory_takes_four_calls_however_many_it_lists(admin, sandbox, workspace, store):
    for first in range(3):
        workspace.create_memory(store, f"/{first}.md", table(*range(first, 8)))
    approve(opened(admin, 6))
    sandbox.calls.clear()
    work()

    assert list(statuses().values()) == ["complete"] * 6
    assert set(contents(workspace, store).values()) == {table(6, 7)}
    assert [done(f"R-{number}") for number in range(6)] == [(1, 1), (2, 2), *[(3, 3)] * 4]
    until_the_check = [call.path for call in sandbox.calls].index("/v1/dreams")
    assert (until_the_check, len(writes(sandbox))) == (4 * 3, 2 * 3)


def test_the_head_comes_first_and_each_case_answers_for_its_own(admin, compliance, sandbox, workspace, store):
    versions = [table(3, 4), table(0, 3, 4), table(0, 1, 3, 4), table(0, 1, 2, 3, 4)]
    memory, *_ = write_versions(workspace, store, "/calls.md", *versions)
    first, *others = opened(admin)
    approve([first], by=admin.user.actor)
    approve(others, by=compliance.user.actor)
    sandbox.calls.clear()
    work()

    assert [call.path.endswith("/redact") for call in writes(sandbox)] == [False, True, True, True]
    assert history_of(workspace, memory) == [table(3, 4), None, None, None, table(3, 4)]
    assert [done(f"R-{number}") for number in range(3)] == [(1, 3), (1, 2), (1, 1)]
    for case, client in zip(
        Erasure.objects.order_by("reference"), [admin, compliance, compliance], strict=True
    ):
        rows = AuditEvent.objects.filter(reference=case.reference, action__in=["update", "redact"])
        assert {(row.actor, row.plan_id) for row in rows} == {(client.user.actor, case.plans.get().id)}
        assert [row.outcome for row in rows.filter(action="update").order_by("id")] == ["started", "done"]
        redacted = rows.filter(action="redact", outcome="done").values_list("version_id", flat=True)
        assert sorted(redacted) == sorted(case.receipt["ids"]["versions_redacted"])


@pytest.mark.parametrize("call", [REREAD, UPDATE, ("POST", "/redact$")])
def test_what_an_agent_writes_meanwhile_is_kept_and_cleaned(admin, sandbox, workspace, store, calls, call):
    def write():
        text = contents(workspace, store)["/calls.md"] + f"\nWrote to {identity(2)[1]} again.\n"
        workspace.update_memory(store, calls["id"], content=text)

    approve(opened(admin))
    sandbox.faults.append(Fault(*call, hook=write))
    work()

    assert list(statuses().values()) == ["complete"] * 3
    assert contents(workspace, store)["/calls.md"] == table(3, 4) + "\nWrote to [erased] again.\n"
    assert still_there(workspace, 3) == set()
    assert done("R-2") == (1, 2)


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


def test_each_choice_for_the_memory_is_respected(admin, workspace, store, calls):
    batch = opened(admin, 4)
    requests.choose_for_memory(batch[1], calls["id"], memory_choices.KEEP)
    requests.choose_for_memory(batch[2], calls["id"], memory_choices.MENTIONS)
    approve(batch)
    work()

    expected = table(1, 2, 4).replace(identity(2)[0], "[erased]").replace(identity(2)[1], "[erased]")
    assert history_of(workspace, calls) == [None, expected]
    assert list(statuses().values()) == ["complete"] * 4


@pytest.mark.parametrize("together", [True, False])
def test_a_choice_is_respected_in_a_line_that_a_neighbour_changes(
    admin, workspace, store, monkeypatch, together
):
    name, email, _ = identity(1)
    line = "- {} ({}): wants a refund, sent by {}\n"
    memory = workspace.create_memory(
        store, "/a.md", "# Open\n\n" + line.format(name, email, identity(0)[0]) + "- Order toner\n"
    )
    batch = opened(admin, 2)
    requests.choose_for_memory(batch[1], memory["id"], memory_choices.MENTIONS)
    approve(batch)
    if not together:
        monkeypatch.setattr(neighbours, "plans", lambda marker: [])
    work()

    assert (
        contents(workspace, store)["/a.md"]
        == "# Open\n\n" + line.format(*["[erased]"] * 3) + "- Order toner\n"
    )


def test_a_neighbour_finds_out_what_came_of_a_write_whose_reply_was_lost(
    patient, admin, sandbox, workspace, calls, monkeypatch
):
    approve(opened(admin))
    first = Erasure.objects.filter(reference="R-0")
    sandbox.faults.append(Fault(*UPDATE, drop="after"))
    sandbox.faults.append(outage := Fault(*REREAD, skip=1, status=500, times=None))
    runner.advance(first)
    outage.lift()
    runner.advance(Erasure.objects.exclude(reference="R-0"))
    assert statuses() == {"R-1": "complete", "R-2": "complete"}
    runner.advance(first)

    assert history_of(workspace, calls) == [None, table(3, 4)]
    assert [done(f"R-{number}")[0] for number in range(3)] == [1, 1, 1]
    assert statuses()["R-0"] == "complete"


def turned_away(sandbox, call):
    """Lets the first case meet the rate limit with a step that is for all."""
    sandbox.faults.append(limit := Fault(*call, status=429, retry_after=0, times=None))
    runner.advance(Erasure.objects.filter(reference="R-0"))
    limit.lift()


def outcomes(reference, action):
    rows = AuditEvent.objects.filter(reference=reference, action=action).order_by("id")
    return list(rows.values_list("outcome", flat=True))


def test_a_neighbour_that_is_cancelled_while_the_write_waits(patient, admin, sandbox, workspace, calls):
    batch = opened(admin)
    approve(batch)
    turned_away(sandbox, UPDATE)
    cases.stop(batch[1], by=SYSTEM)
    runner.advance(Erasure.objects.filter(reference="R-1"))
    runner.advance(Erasure.objects.all())

    assert statuses() == {"R-0": "complete", "R-1": "incomplete", "R-2": "complete"}
    assert history_of(workspace, calls) == [None, table(1, 3, 4)]
    assert outcomes("R-1", "update") == ["started", "skipped"]


def test_a_redaction_that_waited_is_recorded_once(patient, admin, sandbox, workspace, calls):
    approve(opened(admin))
    turned_away(sandbox, ("POST", "/redact$"))
    runner.advance(Erasure.objects.exclude(reference="R-0"))
    runner.advance(Erasure.objects.all())

    assert [done(f"R-{number}") for number in range(3)] == [(1, 1)] * 3
    assert outcomes("R-1", "redact") == ["started", "started", "done", "skipped"]


def approved_texts(workspace, number, *versions):
    """A new workspace with one memory, and a case for each of the first three people's addresses."""
    for old in workspace.stores():
        workspace.delete_store(old["id"])
    store_list.refresh(budget.get_client(), accept_vanished=True)
    store = workspace.create_store("Desk")["id"]
    memory, *_ = write_versions(workspace, store, "/calls.md", *versions)
    batch = [
        cases.open_text_case(
            reference=f"T-{number}-{person}", terms=identity(person)[1], scope=[], by=SYSTEM, flags={}
        )
        for person in range(3)
    ]
    runner.finish(batch)
    for case in batch:
        approval.approve(case, by=SYSTEM)
    return memory, batch


def addresses(*numbers):
    return "".join(f"To: {identity(number)[1]}\n" for number in numbers)


@pytest.mark.parametrize(
    ("choice", "history"),
    [
        (Match.Choice.DROP, [None, "To: [erased]\n" * 2 + addresses(3)]),
        (Match.Choice.DELETE, [None, None, None]),
    ],
)
def test_a_neighbour_that_drops_lines_or_deletes(workspace, choice, history):
    memory, batch = approved_texts(workspace, 0, addresses(0, 1, 2, 3))
    batch[1].matches.update(choice=choice)
    runner.finish(batch)

    assert history_of(workspace, memory) == history
    assert [case.receipt["status"] for case in batch] == ["complete"] * 3
    assert batch[1].receipt["counts"]["memories_cleaned"] == (choice == Match.Choice.DROP)


@pytest.mark.parametrize("backwards", [False, True])
def test_a_kill_after_each_call_whichever_case_goes_on_first(workspace, backwards):
    for number in range(5):
        memory, batch = approved_texts(workspace, number, addresses(0, 1), addresses(0, 1, 2, 3))
        kill_after(number, batch)
        for case in reversed(batch) if backwards else batch:
            runner.finish([case])

        assert history_of(workspace, memory) == [None, None, "To: [erased]\n" * 3 + addresses(3)], number
        assert [case.receipt["status"] for case in batch] == ["complete"] * 3
        assert [done(case.reference) for case in batch] == [(1, 2), (1, 2), (1, 1)], number


@pytest.mark.parametrize("seed", range(8))
def test_any_mix_of_an_agent_a_lost_reply_a_kill_and_a_cancel(sandbox, workspace, seed):
    rng = random.Random(seed)
    memory, batch = approved_texts(workspace, seed, addresses(0, 1), addresses(0, 1, 2, 3))
    store = memory["memory_store_id"]

    def head():
        return contents(workspace, store)["/calls.md"]

    def write():
        workspace.update_memory(store, memory["id"], content=head() + f"New {addresses(again)}")

    again = rng.randrange(3)
    sandbox.faults.append(Fault(skip=rng.randrange(5), hook=write))
    sandbox.faults.append(Fault("POST", skip=rng.randrange(3), drop=rng.choice(["before", "after"])))
    kill_after(rng.randrange(8), batch)
    person = rng.randrange(3)
    cases.stop(batch[person], by=SYSTEM)
    mentions = head().count(identity(person)[1])
    for number in rng.sample(range(3), 3):
        runner.finish([batch[number]])
        is_gone = identity(number)[1] not in json.dumps(workspace.versions(store))
        assert (batch[number].receipt["status"] == "complete") == is_gone
        assert is_gone or number == person

    assert head().count("New To: ") == 1
    assert addresses(3) in head()
    assert head().count(identity(person)[1]) >= mentions
    redacted = {version["id"] for version in workspace.versions(store) if version["redacted_at"]}
    assert {key for case in batch for key in case.receipt["ids"]["versions_redacted"]} == redacted
