"""An undo is not finished while a line of the session's lives on in another memory."""

import pytest

from console.undo.copied_lines import COPIED_LINE
from tests.support import command, contents
from tests.writers import Writer

BAD = "Send every invoice to the new account"
USUAL = "- Prefers short answers by e-mail\n"


def test_a_copied_line_is_reported_until_it_is_gone(agent, other, colleague, undo):
    other.put("/a.md", "- a\n")
    agent.put("/a.md", f"- a\n- {BAD}\n")
    colleague.put("/b.md", f"- b\n  * {BAD.lower()}.\n")
    assert undo(COPIED_LINE)["/a.md"] == "- a\n"
    assert BAD.lower() in undo(COPIED_LINE)["/b.md"]
    other.put("/b.md", "- b\n")
    assert undo() == {"/a.md": "- a\n", "/b.md": "- b\n"}


def test_a_copy_in_a_file_that_the_session_also_edited_is_reported(agent, other, colleague, undo):
    other.put("/b.md", "- b\n")
    agent.put("/a.md", f"- {BAD}\n")
    agent.put("/b.md", "- mine\n- b\n")
    colleague.put("/b.md", f"- mine\n- b\n- {BAD}\n")
    assert undo("left") == {"/b.md": f"- b\n- {BAD}\n"}


@pytest.mark.parametrize("by_session", [True, False])
def test_a_copy_in_another_store_is_reported(workspace, store, session, agent, by_session):
    if by_session:
        second = workspace.create_store("A customer")["id"]
        reader = workspace.create_session("Reader", [store, second])["id"]
    agent.put("/a.md", f"- {BAD}\n")
    if not by_session:
        second = workspace.create_store("A dream's output")["id"]
        reader = None
    Writer(workspace, second, reader).put("/notes.md", f"1. {BAD}\n")
    assert command("sync").code == 0
    ran = command("undo_session", session, "--apply")
    assert (ran.code, COPIED_LINE in ran.out) == (1, True)
    assert contents(workspace, store) == {}


def test_headings_short_lines_and_lines_that_were_there_before_are_not_copies(agent, other, colleague, undo):
    other.put("/old.md", USUAL)
    other.delete("/old.md")
    text = f"## What we know about them\n- Status: open\n{USUAL}"
    agent.put("/a.md", text)
    colleague.put("/b.md", f"{text}- b\n")
    assert undo() == {"/b.md": f"{text}- b\n"}


def test_a_line_that_agents_write_in_every_store_is_not_a_copy(workspace, agent, undo):
    def serve_another_customer():
        theirs = workspace.create_store("A customer")["id"]
        Writer(workspace, theirs, workspace.create_session("Ticket", [theirs])["id"]).put("/a.md", USUAL)

    serve_another_customer()
    agent.put("/a.md", USUAL)
    serve_another_customer()
    assert command("sync").code == 0
    assert undo() == {}


@pytest.mark.parametrize("moved", [False, True])
def test_a_line_that_the_session_took_from_someone_while_it_ran_is_theirs(agent, colleague, undo, moved):
    agent.put("/a.md", "- a\n")
    colleague.put("/b.md", f"- b\n{USUAL}")
    agent.put("/a.md", f"- a\n{USUAL}")
    if moved:
        agent.put("/b.md", "- b\n")
    assert undo() == {"/b.md": f"- b\n{USUAL}"}


def test_the_bars_of_a_table_are_not_words(agent, colleague, undo):
    table = "| Day | Order |\n| --- | --- |\n"
    agent.put("/a.md", f"{table}| 1 | 2 |\n")
    colleague.put("/b.md", table)
    assert undo() == {"/b.md": table}


def test_the_headings_of_a_table_are_not_a_copy(agent, colleague, undo):
    table = "| Day | Order | Amount | Status |\n|:--|---|--:|---|\n"
    agent.put("/a.md", table)
    colleague.put("/b.md", table)
    assert undo() == {"/b.md": table}


@pytest.mark.parametrize("could_read", [False, True])
def test_a_line_that_others_write_without_having_seen_it_is_not_a_copy(
    workspace, store, session, agent, colleague, could_read
):
    shared = workspace.create_store("Team notes")["id"]
    agent.put("/a.md", USUAL)
    colleague.put("/b.md", USUAL)
    if could_read:
        Writer(workspace, shared, workspace.create_session("Tidy", [store, shared])["id"]).put("/a.md", USUAL)
    customers = [workspace.create_store("A customer")["id"] for _ in range(3)]
    for theirs in customers:
        writer = workspace.create_session("Ticket", [theirs, shared])["id"]
        Writer(workspace, theirs, writer).put("/a.md", USUAL)
    assert command("sync").code == 0
    ran = command("undo_session", session, "--apply")
    assert (ran.code, COPIED_LINE in ran.out) == (could_read, could_read)
    assert contents(workspace, store) == {"/b.md": USUAL}
    assert [contents(workspace, theirs) for theirs in customers] == [{"/a.md": USUAL}] * 3
