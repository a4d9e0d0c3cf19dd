from datetime import timedelta, timezone

import pytest

from console.memories import planners
from console.mirror import histories
from console.models import Memory
from console.plans import executor
from console.sandbox import Fault
from console.undo import path_conflicts, restore
from tests.support import SYSTEM, command, contents, synced, writes
from tests.writers import ago


@pytest.fixture
def go_back(workspace, store):
    """Applies the restore, checks its exit code and the reason for holding back, and gives the store."""

    def run(to, held=""):
        ran = command("restore_store", store, "--to", to.isoformat(), "--apply")
        assert (ran.code, held in ran.out) == (1 if held else 0, True), ran
        return contents(workspace, store)

    return run


def test_a_store_goes_back_exactly_and_a_second_time_changes_nothing(sandbox, store, other, go_back):
    then = {"/edit": "a\r\n", "/a": "a", "/b": "b", "/delete": "", "/replace": "r", "/same": "s"}
    for path, text in {**then, "/earlier": "e"}.items():
        other.put(path, text)
    other.delete("/earlier")
    to = ago().astimezone(timezone(timedelta(hours=-5)))
    other.put("/edit", "x")
    other.swap("/a", "/b")
    other.delete("/delete")
    other.delete("/replace")
    other.put("/replace", "new")
    other.put("/new", "n")
    assert (command("restore_store", store, "--to", to.isoformat()).code, writes(sandbox)) == (0, [])
    assert go_back(to) == then
    sandbox.calls.clear()
    assert (go_back(to), writes(sandbox)) == (then, [])


def test_a_version_written_at_the_very_time_counts(other, go_back):
    at = ago(hours=1)
    other.put("/a", "then", at)
    other.put("/a", "now")
    assert go_back(at) == {"/a": "then"}


def test_a_memory_whose_start_has_expired_is_never_deleted(workspace, other, go_back):
    other.put("/anchor", "a", ago(days=3))
    first = other.put("/old", "first", ago(days=50))
    other.put("/old", "second")
    workspace.expire([first])
    assert go_back(ago(days=1), restore.START_EXPIRED) == {"/anchor": "a", "/old": "second"}


@pytest.mark.parametrize("fate", ["redacted", "expired"])
def test_an_older_version_never_stands_in_for_the_one_at_that_time(workspace, store, other, go_back, fate):
    other.put("/a", "older", ago(hours=2))
    wanted = other.put("/a", "wanted", ago(hours=1))
    to = ago()
    other.put("/a", "now")
    synced()
    workspace.redact(store, wanted) if fate == "redacted" else workspace.expire([wanted])
    reason = getattr(histories, fate.upper())
    assert go_back(to, reason) == go_back(to, reason) == {"/a": "now"}


def test_a_path_held_by_a_memory_that_stays_is_not_taken(workspace, store, other, go_back):
    other.put("/a", "a")
    redacted = other.put("/b", "b")
    to = ago()
    other.delete("/a")
    other.rename("/b", "/a")
    workspace.redact(store, redacted)
    assert go_back(to, path_conflicts.TAKEN) == {"/a": "b"}


def test_what_this_console_deleted_comes_back_from_the_trash(other, go_back):
    head = other.put("/old", "kept", ago(days=50))
    to = ago()
    synced()
    assert executor.apply(planners.delete(Memory.objects.get(), seen_head=head), by=SYSTEM).complete
    assert go_back(to) == {"/old": "kept"}


def test_deletions_make_room_first_in_a_full_store(sandbox, other, go_back):
    sandbox.quirks.capacity = 1
    other.put("/a", "a")
    to = ago()
    other.delete("/a")
    other.put("/b", "b")
    sandbox.faults.append(Fault(method="DELETE", delay=0.1))
    assert go_back(to) == {"/a": "a"}


def test_a_time_past_retention_is_allowed_with_a_warning(store, other):
    other.put("/a", "a", ago(days=50))
    ran = command("restore_store", store, "--to", ago(days=40).isoformat())
    assert (ran.code, "over 30 days ago" in ran.err) == (0, True)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("2999-01-01T00:00Z", "in the future"),
        ("2001-01-01T00:00Z", "did not exist until"),
        ("2026-01-01T00:00", "Give the time a zone"),
        ("yesterday", "in the form"),
        ("0001-01-01T00:00+05:00", "in the form"),
    ],
)
def test_a_time_that_cannot_be_meant_is_bad_usage(sandbox, store, other, typed, reason):
    other.put("/a", "a")
    ran = command("restore_store", store, "--to", typed, "--apply")
    assert (ran.code, reason in ran.err, writes(sandbox)) == (2, True, [])


def test_an_unknown_archived_or_unreadable_store_is_not_restored(sandbox, workspace, store, other):
    to = ago().isoformat()
    other.put("/a", "a")
    synced()
    assert command("restore_store", "memstore_mistyped", "--to", to).code == 2
    sandbox.faults.append(Fault(path="memory_versions", status=403))
    ran = command("restore_store", store, "--to", to, "--apply")
    assert (ran.code, f"{store} could not be read" in ran.err) == (1, True)
    workspace.archive_store(store)
    ran = command("restore_store", store, "--to", to, "--apply")
    assert (ran.code, "archived" in ran.err, writes(sandbox)) == (2, True, [])
