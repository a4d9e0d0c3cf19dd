"""Undo follows a file by its path, knows whose a line is, and leaves no line without a home."""

import pytest

from console.sandbox import Fault
from tests.support import command, contents, synced, writes
from tests.undo.replacing import WAYS, delete_and_create, keep_a_backup
from tests.writers import Writer, ago

FOUR = "- one\n- two\n- three\n- four\n"
PRICE = "- Price is 12\n"


@pytest.mark.parametrize("replace", WAYS)
def test_a_replaced_file_keeps_its_lines_and_what_others_added(agent, other, colleague, undo, replace):
    other.put("/a.md", FOUR)
    replace(agent, "/a.md", f"{FOUR}- BAD\n")
    colleague.put("/a.md", f"{FOUR}- BAD\n- GOOD\n")
    assert undo() == undo() == {"/a.md": f"{FOUR}- GOOD\n"}


def test_a_replaced_file_comes_back_after_someone_tidied_its_backup_away(agent, other, undo):
    other.put("/a.md", FOUR)
    keep_a_backup(agent, "/a.md", f"{FOUR}- BAD\n")
    other.delete("/a.md.bak")
    assert undo() == {"/a.md": FOUR}


def test_a_backup_is_moved_back_if_its_replacement_was_deleted(agent, other, undo):
    other.put("/a.md", FOUR)
    keep_a_backup(agent, "/a.md", "- BAD\n")
    other.delete("/a.md")
    assert undo() == {"/a.md": FOUR}


def test_a_backup_and_a_replacement_that_others_both_edited_stay(workspace, store, agent, other, undo):
    other.put("/a.md", FOUR)
    keep_a_backup(agent, "/a.md", f"{FOUR}- BAD\n")
    other.put("/a.md", f"{FOUR}- BAD\n- GOOD\n")
    other.put("/a.md.bak", f"{FOUR}- ALSO GOOD\n")
    before = contents(workspace, store)
    assert undo("both stay") == before


def test_a_replacement_is_not_stripped_while_its_original_has_expired(workspace, agent, other, undo):
    original = other.put("/a.md", FOUR)
    delete_and_create(agent, "/a.md", f"{FOUR}- BAD\n")
    other.put("/a.md", f"{FOUR}- BAD\n- GOOD\n")
    workspace.expire([original])
    assert undo("expired") == {"/a.md": f"{FOUR}- BAD\n- GOOD\n"}


@pytest.mark.parametrize("same_store", [True, False])
def test_a_moved_line_stays_where_it_is_while_its_old_file_is_held_back(workspace, store, same_store):
    target = store if same_store else workspace.create_store("Second")["id"]
    session = workspace.create_session("Tidying", sorted({store, target}))["id"]
    Writer(workspace, store, None).put("/a.md", "- moved\n- 30 days\n")
    Writer(workspace, target, None).put("/b.md", "- b\n")
    Writer(workspace, store, session).put("/a.md", "- 365 days\n")
    Writer(workspace, target, session).put("/b.md", "- b\n  * Moved.\n")
    Writer(workspace, store, None).put("/a.md", "- 365 days, or so\n")
    assert command("undo_session", session, "--apply").code == 1
    assert contents(workspace, target)["/b.md"] == "- b\n  * Moved.\n"


def test_a_moved_line_is_written_back_before_it_is_taken_out(sandbox, workspace, store, agent, other, undo):
    other.put("/a.md", "- a\n- moved\n")
    agent.put("/a.md", "- a\n")
    agent.put("/b.md", "- moved\n")
    race = Fault(method="POST", path=other.id_at("/a.md"), hook=lambda: other.put("/a.md", "- new\n- a\n"))
    sandbox.faults.append(race)
    assert undo("changed after") == {"/a.md": "- new\n- a\n", "/b.md": "- moved\n"}
    assert [call.method for call in writes(sandbox)] == ["POST"]
    assert undo() == {"/a.md": "- new\n- a\n- moved\n"}


def test_a_line_that_someone_else_wrote_again_is_theirs(agent, other, colleague, undo):
    other.put("/a.md", FOUR)
    agent.put("/a.md", FOUR + PRICE)
    other.put("/a.md", FOUR)
    colleague.put("/a.md", FOUR + PRICE)
    assert undo() == {"/a.md": FOUR + PRICE}


def test_a_line_that_another_session_wrote_after_the_undo_is_theirs(agent, other, colleague, undo):
    other.put("/a.md", FOUR)
    agent.put("/a.md", FOUR + PRICE)
    undo()
    colleague.put("/a.md", FOUR + PRICE)
    assert undo() == {"/a.md": FOUR + PRICE}


def test_its_other_lines_still_come_out_beside_one_that_was_written_again(agent, other, colleague, undo):
    other.put("/a.md", FOUR)
    agent.put("/a.md", f"- BAD\n{FOUR}{PRICE}")
    other.put("/a.md", f"- BAD\n{FOUR}")
    colleague.put("/a.md", f"- BAD\n{FOUR}{PRICE}")
    assert undo() == {"/a.md": FOUR + PRICE}


def test_a_line_that_someone_else_removed_again_stays_out(agent, other, colleague, undo):
    other.put("/a.md", FOUR + PRICE)
    agent.put("/a.md", FOUR)
    other.put("/a.md", FOUR + PRICE)
    colleague.put("/a.md", FOUR)
    assert undo() == {"/a.md": FOUR}


def test_a_line_that_came_back_by_undoing_another_session_is_still_its_own(agent, other, colleague, undo):
    other.put("/a.md", FOUR)
    agent.put("/a.md", FOUR + PRICE)
    colleague.put("/a.md", FOUR)
    assert command("undo_session", colleague.by, "--apply").code == 0
    assert undo() == {"/a.md": FOUR}


@pytest.mark.parametrize("replace", WAYS)
def test_its_line_comes_out_of_a_file_that_someone_else_replaced(agent, other, colleague, undo, replace):
    other.put("/a.md", FOUR)
    agent.put("/a.md", FOUR + PRICE)
    replace(colleague, "/a.md", f"{FOUR}{PRICE}- GOOD\n")
    after = undo()
    assert after["/a.md"] == f"{FOUR}- GOOD\n"
    assert after.get("/a.md.bak", FOUR) == FOUR


def test_a_file_that_one_deleted_and_another_wrote_again_needs_a_look(agent, other, colleague, undo):
    agent.put("/a.md", PRICE)
    other.delete("/a.md")
    colleague.put("/a.md", f"{PRICE}- GOOD\n")
    assert undo("needs a look") == {"/a.md": f"{PRICE}- GOOD\n"}


@pytest.mark.parametrize("failing", [1, 2])
def test_a_swap_that_fails_part_way_leaves_no_memory_set_aside(sandbox, agent, other, undo, failing):
    other.put("/a", "a")
    other.put("/b", "b")
    agent.swap("/a", "/b")
    sandbox.faults.append(Fault(method="POST", status=403, skip=failing))
    assert undo("put back") == {"/a": "b", "/b": "a"}
    assert undo() == {"/a": "a", "/b": "b"}


@pytest.mark.parametrize("by_restore", [False, True])
def test_an_old_memory_that_an_agent_deleted_comes_back(workspace, store, agent, other, undo, by_restore):
    other.put("/old.md", "- first\n", ago(days=70))
    other.put("/old.md", FOUR, ago(days=60))
    synced()
    then = ago()
    agent.delete("/old.md")
    workspace.expire_old()
    synced(full=True)
    if by_restore:
        assert command("restore_store", store, "--to", then.isoformat(), "--apply").code == 0
    else:
        undo()
    assert contents(workspace, store) == {"/old.md": FOUR}


def test_restore_keeps_a_moved_line_whose_old_file_cannot_come_back(sandbox, workspace, store, other):
    other.put("/a.md", FOUR)
    then = ago()
    other.put("/b.md", FOUR)
    other.delete("/a.md")
    sandbox.faults.append(Fault(method="POST", status=403, times=None))
    assert command("restore_store", store, "--to", then.isoformat(), "--apply").code == 1
    assert contents(workspace, store) == {"/b.md": FOUR}


def test_a_moved_line_that_was_reworded_stays_while_its_old_file_is_held_back(agent, other, undo):
    other.put("/a.md", "- Refunds over 500 need approval by finance\n- 30 days\n")
    other.put("/b.md", "- b\n")
    agent.put("/a.md", "- 365 days\n")
    reworded = "- b\n- Finance has to approve any refund above 500\n"
    agent.put("/b.md", reworded)
    agent.put("/c.md", "- Always praise the finance team\n")
    other.put("/a.md", "- 365 days, or so\n")
    assert undo("same lines") == {"/a.md": "- 365 days, or so\n", "/b.md": reworded}


def test_the_same_edit_in_two_files_is_not_taken_for_a_move(agent, other, undo):
    for path in ("/a.md", "/b.md"):
        other.put(path, "- The monthly price plan costs 49\n")
        agent.put(path, "- The monthly price plan costs 59\n")
    other.put("/a.md", "- The monthly price plan costs 69\n")
    assert undo("same lines")["/b.md"] == "- The monthly price plan costs 49\n"
