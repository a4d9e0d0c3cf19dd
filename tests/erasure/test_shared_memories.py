"""Requests that are erased together write a memory that they share once, and each stays its own case."""

import pytest

from console.erasure import neighbours, runner
from console.erasure.person import memory_choices, requests
from console.models import AuditEvent, Erasure, Match
from console.sandbox import Fault
from tests.erasure.batches import statuses, work
from tests.erasure.customers import identity, still_there
from tests.erasure.sharing import REREAD, UPDATE, addresses, approve, approved_texts, done, opened, table
from tests.support import contents, history_of, write_versions, writes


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
