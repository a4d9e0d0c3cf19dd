"""A no keeps its place even if the line changes between the approval and the write."""

import pytest

from console.erasure.person import memory_choices, requests
from console.erasure.person.subject import report_for
from console.models import Erasure
from tests.erasure.batches import add_list, work
from tests.support import SYSTEM, contents, synced

HEADINGS = "Ticket,Full name,E-mail address\n"
THEIRS = "- Mr Okafor rang about the kettle\n"


def opened(client):
    synced()
    add_list(client, HEADINGS + "R-1,Daniel Okafor,daniel@example.org\n")
    return Erasure.objects.get()


def approve(case):
    case.refresh_from_db()
    requests.approve(case, seen=requests.scan_for_page(case).work.digest(), by=SYSTEM)


def yes_to_all_but_the_last(case):
    (question,) = report_for(case).questions
    requests.answer(case, {question.key: True, question.places[-1].finding.key: False})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- Mr Okafor mends the boiler\n", "- Mr Okafor mends the boiler on Monday\n"),
        (THEIRS, THEIRS),
    ],
    ids=["an agent's edit", "the same words twice"],
)
def test_a_yes_to_all_does_not_reach_the_place_that_got_a_no(admin, workspace, store, before, after):
    memory = workspace.create_memory(store, "/calls.md", THEIRS + before)
    case = opened(admin)
    yes_to_all_but_the_last(case)
    approve(case)
    workspace.update_memory(store, memory["id"], content=THEIRS + after)
    work()

    assert contents(workspace, store)["/calls.md"] == after

    case.refresh_from_db()
    (asked_again,) = report_for(case).open_questions
    requests.answer(case, {asked_again.key: False})
    approve(case)
    work()

    case.refresh_from_db()
    assert contents(workspace, store)["/calls.md"] == after
    assert case.receipt["status"] == "complete"


def test_an_exception_that_does_not_change_needs_no_second_answer(admin, workspace, store):
    other = "- Mr Okafor mends the boiler\n"
    workspace.create_memory(store, "/calls.md", THEIRS + other)
    case = opened(admin)
    yes_to_all_but_the_last(case)
    approve(case)
    work()

    case.refresh_from_db()
    assert contents(workspace, store)["/calls.md"] == other
    assert case.receipt["status"] == "complete"


def test_a_kept_memory_keeps_its_sure_match_when_that_line_changes(admin, workspace, store):
    lines = "# Calls\n\n{}\n## Suppliers\n\nInvoices go to daniel@example.org{}.\n"
    memory = workspace.create_memory(store, "/calls.md", lines.format(THEIRS, ""))
    case = opened(admin)
    requests.choose_for_memory(case, memory["id"], memory_choices.KEEP)
    requests.answer(case, {question.key: True for question in report_for(case).questions})
    approve(case)
    workspace.update_memory(store, memory["id"], content=lines.format(THEIRS, " by Friday"))
    work()

    text = contents(workspace, store)["/calls.md"]
    assert "daniel@example.org by Friday" in text
    assert "Okafor" not in text
