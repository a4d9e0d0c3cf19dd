import pytest

from console.mirror import histories
from console.sandbox import Fault
from console.undo import drafting, path_conflicts, revert_session
from console.undo.session import COPIED
from tests.support import command, contents, files_holding, synced, writes
from tests.writers import Writer, ago


def test_a_preview_writes_nothing_and_warns_of_who_can_write_and_who_read(
    sandbox, workspace, store, session, agent
):
    workspace.create_session("Earlier", [store], at=ago(days=1))
    running = workspace.create_session("Earlier, running", [store], status="running", at=ago(days=1))["id"]
    agent.put("/a.md", "bad\n")
    later = workspace.create_session("Later", [store], access="read_only")["id"]
    workspace.create_session("Elsewhere", [workspace.create_store("Other")["id"]])
    ran = command("undo_session", session)
    assert (ran.code, ran.out.split()[:2], writes(sandbox)) == (0, ["pending", "delete"], [])
    assert "can still write" in ran.err
    assert [line.split()[4] for line in ran.err.splitlines() if "May have" in line] == [later, running]
    workspace.archive_session(session)
    assert "can still write" not in command("undo_session", session).err


def test_an_older_or_deleted_session_that_wrote_since_may_have_read_it(workspace, store, session, agent):
    resumed, deleted = (workspace.create_session("", [store], at=ago(days=1))["id"] for _ in range(2))
    agent.put("/a", "bad\n")
    for writer in (resumed, deleted):
        Writer(workspace, store, writer).put(f"/{writer}", "text")
    workspace.delete_session(deleted)
    command("sync")
    ran = command("undo_session", session)
    assert [line.split()[4] for line in ran.err.splitlines() if "May have" in line] == [resumed, deleted]


def test_creates_edits_renames_and_deletes_are_reversed_exactly_and_only_once(sandbox, agent, other, undo):
    before = {"/edit": "\ufeffa\r\nb\0 ", "/rename": "r", "/both": "b", "/delete": "", "/mixed": "m"}
    for path, text in before.items():
        other.put(path, text)
    agent.put("/new", "n")
    agent.put("/edit", "x")
    agent.put("/edit", "y")
    agent.rename("/rename", "/renamed")
    agent.rename("/both", "/moved", "changed")
    agent.delete("/delete")
    agent.rename("/mixed", "/gone", "worse")
    agent.delete("/gone")
    agent.put("/passing", "p")
    agent.delete("/passing")
    assert undo() == before
    other.put("/delete", "edited after the undo")
    sandbox.calls.clear()
    undo()
    assert writes(sandbox) == []


def test_only_the_sessions_lines_come_out_from_between_others(agent, other, undo):
    other.put("/a", "one\n")
    agent.put("/a", "one\nbad\n")
    other.put("/a", "one\nbad\ntwo\n")
    agent.put("/a", "bad\ntwo\nworse\n")
    other.put("/a", "bad\ntwo\nworse\nthree\n")
    assert undo() == undo() == {"/a": "one\ntwo\nthree\n"}


def test_a_memory_that_it_made_keeps_what_others_added(agent, other, undo):
    agent.put("/a", "bad\n")
    other.put("/a", "bad\ngood\n")
    assert undo() == undo() == {"/a": "good\n"}


def test_a_second_undo_does_not_take_out_someone_elses_equal_line(agent, other, undo):
    other.put("/a", "a\n")
    agent.put("/a", "a\nx\n")
    undo()
    other.put("/a", "a\nx\nmine\n")
    assert undo() == {"/a": "a\nx\nmine\n"}


def test_an_undo_that_was_rolled_back_and_later_writes_are_undone_again(agent, other, undo):
    other.put("/a", "a\n")
    agent.put("/a", "a\nbad\n")
    undo()
    other.put("/a", "a\nbad\n")
    assert undo() == {"/a": "a\n"}
    agent.put("/a", "a\nagain\n")
    assert undo() == {"/a": "a\n"}


def test_overlapping_edits_are_held_back_and_the_rest_goes_ahead(agent, other, undo):
    other.put("/a", "30 days\n")
    agent.put("/a", "365 days\n")
    agent.put("/b", "bad\n")
    other.put("/a", "365 days, or so\n")
    assert undo(revert_session.OVERLAP) == {"/a": "365 days, or so\n"}


def test_a_result_too_long_for_a_memory_is_held_back(agent, other, undo):
    other.put("/a", f"{'a' * 60_000}\nmiddle\n")
    agent.put("/a", "middle\n")
    other.put("/a", f"middle\n{'b' * 60_000}\n")
    undo(revert_session.TOO_LONG)


def test_later_edits_names_and_deletions_by_others_stay(agent, other, undo):
    for path in ("/a", "/b", "/c"):
        other.put(path, "old\n")
    agent.rename("/a", "/a2")
    other.put("/a2", "new\n")
    agent.rename("/b", "/b2", "bad\n")
    other.rename("/b2", "/b3")
    agent.put("/c", "bad\n")
    other.delete("/c")
    assert undo() == {"/a": "new\n", "/b3": "old\n"}


def test_paths_are_freed_before_they_are_taken(agent, other, undo):
    before = {path: path for path in ("/a", "/b", "/log1", "/log2", "/replaced", "/file")}
    for path in before:
        other.put(path, path)
    agent.swap("/a", "/b")
    agent.rename("/log2", "/log3")
    agent.rename("/log1", "/log2")
    agent.put("/log1", "new")
    agent.delete("/replaced")
    agent.put("/replaced", "bad")
    agent.delete("/file")
    agent.put("/file/inside", "bad")
    assert undo() == undo() == before


def test_a_swap_that_stopped_half_way_is_finished_by_the_next_undo(sandbox, session, agent, other, undo):
    other.put("/a", "a")
    other.put("/b", "b")
    agent.swap("/a", "/b")
    sandbox.faults.append(Fault(method="POST", status=403, skip=2, times=2))
    assert command("undo_session", session, "--apply").code == 1
    assert undo() == {"/a": "a", "/b": "b"}


def test_a_path_that_someone_else_took_holds_back_all_that_waits_for_it(agent, other, undo):
    other.put("/a", "a")
    other.put("/b", "b")
    agent.rename("/b", "/c")
    agent.rename("/a", "/b")
    agent.delete("/c")
    other.put("/a/inside", "theirs")
    assert undo(path_conflicts.TAKEN) == {"/a/inside": "theirs", "/b": "a"}


def test_a_replacement_stays_while_its_original_cannot_come_back(workspace, agent, other, undo):
    original = other.put("/a", "good")
    agent.delete("/a")
    agent.put("/a", "replacement")
    workspace.expire([original])
    assert undo(path_conflicts.STANDS_IN) == {"/a": "replacement"}


def test_a_memory_brought_back_with_the_sessions_text_is_held_back(agent, other, undo):
    other.put("/a", "good\n")
    agent.put("/a", "good\nbad\n")
    other.delete("/a")
    other.put("/a", "good\n")
    assert undo() == {"/a": "good\n"}
    other.put("/b", "good\nbad\n")
    assert undo(COPIED) == {"/a": "good\n", "/b": "good\nbad\n"}


def test_text_redacted_elsewhere_is_found_by_the_preview_and_never_comes_back(
    workspace, store, session, agent, other, undo
):
    # Older than a catch-up's overlap, so that only the live check can find the redaction.
    other.put("/a", "older\n", ago(hours=2))
    before = other.put("/a", "hunter2secret\n", ago(hours=1))
    agent.put("/a", "bad\n")
    synced()
    workspace.redact(store, before)
    preview = command("undo_session", session)
    assert (preview.code, histories.REDACTED in preview.out) == (1, True)
    assert undo(histories.REDACTED) == {"/a": "bad\n"}
    assert files_holding("hunter2secret") == []


def test_a_redaction_matters_only_where_the_version_is_needed(workspace, store, agent, other, undo):
    other.put("/middle", "old\n")
    other.put("/last", "old\n")
    other.put("/path", "old\n")
    redacted = [agent.put("/middle", "key\n"), agent.put("/last", "old\nkey\nbad\n")]
    agent.put("/middle", "bad\n")
    other.put("/last", "old\nbad\n")
    agent.delete("/path")
    for version_id in (*redacted, workspace.versions(store)[0]["id"]):
        workspace.redact(store, version_id)
    assert undo(revert_session.OWN_REDACTED) == {"/middle": "old\n", "/last": "old\nbad\n"}


@pytest.mark.parametrize("expired", [0, 1], ids=["start", "middle"])
def test_an_older_version_never_stands_in_for_an_expired_one(workspace, agent, other, undo, expired):
    ids = [other.put("/a", f"version {number}\n") for number in range(expired + 1)]
    agent.put("/a", "bad\n")
    synced()
    workspace.expire(ids[-1:])
    assert undo(histories.EXPIRED) == undo(histories.EXPIRED) == {"/a": "bad\n"}


def test_a_memory_that_it_made_is_not_deleted_across_a_gap(workspace, agent, other, undo):
    agent.put("/a", "bad\n")
    expired = other.put("/a", "bad\ngood\n")
    agent.put("/a", "bad\ngood\nworse\n")
    synced()
    workspace.expire([expired])
    synced(full=True)
    assert undo(revert_session.GAP) == {"/a": "bad\ngood\nworse\n"}


def test_a_write_that_has_itself_expired_is_reported(workspace, agent, other, undo):
    ids = [other.put("/a", "a\n"), agent.put("/a", "a\nbad\n")]
    other.put("/a", "a\nbad\nb\n")
    synced()
    workspace.expire(ids)
    assert undo(revert_session.OWN_EXPIRED) == {"/a": "a\nbad\nb\n"}


def test_equal_times_are_held_back_only_where_the_order_is_in_doubt(agent, other, undo):
    at = ago(minutes=1)
    other.put("/sure", "a\n", at)
    agent.put("/sure", "bad\n", at)
    for writer, text in ((other, "1\n"), (other, "2\n"), (other, "3\n"), (agent, "bad\n")):
        writer.put("/unsure", text, at)
    assert undo(histories.UNORDERED) == {"/sure": "a\n", "/unsure": "bad\n"}


def test_a_write_after_the_preview_is_not_overwritten(sandbox, agent, other, undo):
    other.put("/a", "a\n")
    agent.put("/a", "bad\n")
    sandbox.faults.append(Fault(method="POST", hook=lambda: other.put("/a", "just now\n")))
    assert undo("changed after this was planned") == {"/a": "just now\n"}


def test_an_archived_store_is_held_back(workspace, store, agent, undo):
    agent.put("/a", "bad\n")
    workspace.archive_store(store)
    assert undo("archived") == {"/a": "bad\n"}


def test_a_store_that_cannot_be_read_is_named_and_the_others_are_undone(sandbox, workspace, store):
    failing, deleted = (workspace.create_store(name)["id"] for name in ("Failing", "Deleted"))
    session = workspace.create_session("Three stores", [store, failing, deleted])["id"]
    for key in (store, failing, deleted):
        Writer(workspace, key, session).put("/a", "bad\n")
    synced()
    workspace.delete_store(deleted)
    sandbox.faults.append(Fault(path=f"{failing}/memory_versions", status=403, times=None))
    ran = command("undo_session", session, "--apply")
    assert (ran.code, f"{failing} could not be read" in ran.err, deleted in ran.err) == (1, True, False)
    assert drafting.UNREAD in ran.out
    assert (contents(workspace, store), contents(workspace, failing)) == ({}, {"/a": "bad\n"})


def test_a_session_that_the_api_has_lost_is_still_undone(workspace, session, agent, undo):
    agent.put("/a", "bad\n")
    workspace.delete_session(session)
    assert undo() == {}


def test_an_unknown_session_is_bad_usage(store):
    ran = command("undo_session", "sesn_mistyped", "--apply")
    assert (ran.code, "no session with this id" in ran.err) == (2, True)


def test_a_large_undo_lists_its_versions_instead_of_asking_for_each(
    monkeypatch, sandbox, workspace, store, session, agent, other
):
    monkeypatch.setattr(drafting, "CHECKED_BY_ID", 2)
    ids = [other.put(f"/{number}", "old\n", ago(hours=1)) for number in range(3)]
    for number in range(3):
        agent.put(f"/{number}", "bad\n")
    synced()
    workspace.redact(store, ids[0])
    sandbox.calls.clear()
    ran = command("undo_session", session)
    assert sorted(line.split()[0] for line in ran.out.splitlines()) == ["held", "pending", "pending"]
    assert not [call for call in sandbox.calls if "memory_versions/" in call.path]
