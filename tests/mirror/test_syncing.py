from datetime import timedelta

import pytest
from django.utils import timezone

from console import worker
from console.mirror import schedule, sync
from console.models import Memory, Store, Version, Workspace
from console.sandbox import Fault
from tests.mirror.comparing import assert_mirrors
from tests.support import synced, text_of, write_versions
from tests.writers import Writer, ago


def long_history(workspace, count, step):
    start = timezone.now() - timedelta(days=20)
    with workspace.bulk():
        store = workspace.create_store("Long", at=start - timedelta(days=5))["id"]
        made = [workspace.create_memory(store, f"/{n}.md", "first", at=start)["id"] for n in range(10)]
        for n in range(count - 10):
            workspace.update_memory(store, made[n % 10], content=f"text {n}", at=start + step * (n + 1))
    return store


def listings(sandbox):
    return [call for call in sandbox.calls if call.path.endswith("memory_versions")]


@pytest.mark.parametrize("step", [timedelta(minutes=10), timedelta(milliseconds=1)])
def test_a_first_sync_splits_even_and_bursty_histories_with_few_extra_calls(sandbox, workspace, step):
    long_history(workspace, 2000, step)
    synced()
    assert_mirrors(workspace)
    assert len({call.query.get("created_at[lte]") for call in listings(sandbox)}) > 3
    # Each split reads about a page twice, and how many there are depends on the threads.
    assert len(sandbox.calls) <= 1.25 * 2000 / 20


@pytest.mark.parametrize("step", [timedelta(0), timedelta(seconds=1)])
def test_short_pages_and_equal_timestamps_lose_nothing(sandbox, workspace, step):
    long_history(workspace, 300, step)
    sandbox.quirks.short_pages = True
    synced()
    assert_mirrors(workspace)


def test_an_interrupted_first_sync_resumes_where_it_stopped(viewer, sandbox, workspace):
    store = long_history(workspace, 2000, timedelta(minutes=10))
    sandbox.faults.append(fault := Fault("GET", "memory_versions", status=500, skip=70, times=None))
    assert list(sync.run().failed) == [store]
    assert "Failing" in text_of(viewer.get("/sync/"))
    sandbox.faults.remove(fault)
    sandbox.calls.clear()
    workspace.create_memory(store, "/meanwhile.md", "new")
    synced()
    assert_mirrors(workspace)
    # Starting again would take over 100. How far it had come depends on the threads.
    assert len(listings(sandbox)) < 80


@pytest.mark.parametrize(("versions", "calls"), [(0, 1), (20, 1), (21, 2), (110, 6)])
def test_a_first_sync_of_a_small_store_only_lists_its_history(sandbox, workspace, versions, calls):
    store = workspace.create_store("With a burst of writes", at=ago(days=29))["id"]
    for number in range(versions):
        workspace.create_memory(store, f"/{number}.md", "text")
    synced()
    assert_mirrors(workspace)
    assert sum(store in call.path for call in sandbox.calls) == calls


def test_a_first_sync_finds_the_heads_in_what_expiry_has_left(sandbox, workspace):
    store = workspace.create_store("Old", at=ago(days=400))["id"]
    writer = Writer(workspace, store, None)
    writer.put("/untouched.md", "as it was", at=ago(days=399))
    for days in range(300, 290, -1):
        writer.put("/edited.md", f"{days} days ago", at=ago(days=days))
    for path, days in (("/gone-long-ago.md", 200), ("/gone-lately.md", 2)):
        writer.put(path, "old", at=ago(days=250))
        writer.delete(path, at=ago(days=days))
    assert workspace.expire_old()
    synced()
    assert_mirrors(workspace)
    # The store is older than any listed version, so its heads are listed too.
    assert sum(store in call.path for call in sandbox.calls) == 2


@pytest.mark.parametrize("wanted", [{"full": True}, {"heads": True}])
def test_a_first_sync_that_is_asked_for_heads_sees_writes_that_are_not_listed_yet(
    sandbox, workspace, other, wanted
):
    other.put("/deleted.md", "a")
    sandbox.quirks.listing_lag = 60
    other.delete("/deleted.md")
    other.put("/new.md", "b")
    assert sync.run(**wanted).complete
    assert [memory.path for memory in Memory.objects.filter(deleted_at=None)] == ["/new.md"]


def test_a_first_sync_without_heads_does_not_stand_in_for_a_reconcile(sandbox, workspace, other):
    began = timezone.now()
    sandbox.quirks.listing_lag = 60
    other.put("/new.md", "b")
    synced()
    assert not schedule.reconciles()
    assert sync.run(full=True, since=began).complete
    assert_mirrors(workspace)


def test_heads_are_listed_beside_a_long_history(sandbox, workspace):
    long_history(workspace, 400, timedelta(0))
    synced()
    assert_mirrors(workspace)
    assert sum(call.path.endswith("/memories") for call in sandbox.calls) == 1


def test_an_idle_catch_up_is_one_call_per_store_and_the_list(sandbox, workspace, store):
    write_versions(workspace, store, "/a.md", *map(str, range(60)))
    workspace.create_store("Empty")
    synced()
    sandbox.calls.clear()
    synced()
    assert len(sandbox.calls) == 3


@pytest.mark.parametrize("offset", [-3600, 0, 3600])
def test_a_version_listed_late_is_caught_whatever_the_servers_clock(sandbox, workspace, store, offset):
    sandbox.quirks.clock_offset = offset
    synced()
    sandbox.quirks.listing_lag = 60
    workspace.create_memory(store, "/late.md", "late")
    synced()
    assert not Version.objects.exists()
    sandbox.quirks.listing_lag = 0
    synced()
    assert_mirrors(workspace)


def test_a_reconcile_keeps_a_head_that_is_not_listed_yet(sandbox, workspace, store):
    synced()
    sandbox.quirks.listing_lag = 60
    workspace.create_memory(store, "/late.md", "late")
    synced(full=True)
    synced(full=True)
    assert_mirrors(workspace)


def test_a_reconcile_fetches_what_arrived_too_late_for_a_catch_up(workspace, store):
    synced()
    for number in range(50):
        workspace.create_memory(store, f"/{number}", str(number), at=timezone.now() - timedelta(days=1))
    synced(full=True)
    assert_mirrors(workspace)


@pytest.mark.parametrize("fault", [{"status": 500}, {"status": 403}, {"status": 404, "html": True}])
def test_errors_purge_nothing(sandbox, workspace, store, fault):
    write_versions(workspace, store, "/a.md", "one", "two")
    synced()
    sandbox.faults.append(Fault(times=None, **fault))
    assert not sync.run(full=True).complete
    assert_mirrors(workspace)


def test_deleted_and_renamed_stores_follow(workspace, store):
    other = workspace.create_store("Other")["id"]
    workspace.create_memory(other, "/a.md", "x")
    synced()
    workspace.delete_store(other)
    workspace.update_store(store, name="Renamed")
    synced()
    assert_mirrors(workspace)


def test_a_store_deleted_during_a_sync_is_no_failure(sandbox, workspace, store):
    other = workspace.create_store("Other")["id"]
    sandbox.faults.append(Fault("GET", f"{other}/", hook=lambda: workspace.delete_store(other)))
    synced()
    assert_mirrors(workspace)


def test_if_every_store_vanishes_an_admin_is_asked(admin, viewer, workspace, store):
    workspace.create_memory(store, "/a.md", "x")
    synced()
    workspace.delete_store(store)
    workspace.create_store("From another workspace")
    assert not sync.run(full=True).complete
    assert (Memory.objects.count(), Store.objects.count()) == (1, 1)
    assert "vanished" in text_of(viewer.get("/sync/"))
    assert viewer.post("/sync/", {"do": "forget"}).status_code == 403
    admin.post("/sync/", {"do": "forget"})
    synced()
    assert_mirrors(workspace)


def test_open_stores_go_first_then_busy_ones(viewer, workspace):
    quiet, busy, attached, opened = (workspace.create_store(name)["id"] for name in "abcd")
    workspace.create_memory(busy, "/a.md", "x")
    workspace.create_session(stores=[attached], status="running")
    worker.once()
    viewer.get(f"/stores/{opened}/")

    def due_after(**age):
        Store.objects.update(caught_up_at=timezone.now() - timedelta(**age))
        return list(dict.fromkeys(store.id for store in schedule.catch_ups() + schedule.session_stores()))

    assert due_after(seconds=1) == []
    assert due_after(seconds=15) == [opened]
    assert set(due_after(seconds=40)[1:]) == {busy, attached}
    assert due_after(minutes=6)[:2] == [opened, busy]
    assert quiet in due_after(minutes=6)


def test_the_worker_reconciles_daily(workspace, store):
    _, ids = write_versions(workspace, store, "/a.md", "one", "two")
    worker.once()
    workspace.expire(ids[:1])
    Store.objects.update(reconciled_at=timezone.now() - timedelta(hours=25))
    worker.once()
    assert_mirrors(workspace)
    assert Workspace.get().scrub_due_at


def test_a_pass_resumes_with_the_stores_that_it_has_not_read(sandbox, workspace, store):
    failing = workspace.create_store("Failing")["id"]
    began = timezone.now()
    sandbox.faults.append(fault := Fault(path=failing, status=529, times=None))
    assert sync.run().passing == {failing}
    fault.lift()
    sandbox.calls.clear()
    assert set(sync.run(since=began).read) == {store, failing}
    assert set(sync.run([store], since=began).read) == {store}
    assert not any(store in call.path for call in sandbox.calls)
