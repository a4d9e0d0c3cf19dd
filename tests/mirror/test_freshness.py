"""Time is moved by ageing the rows, and cost is counted in calls."""

from datetime import timedelta

import pytest
from django.db.models import F

from console import budget, worker
from console.mirror import activity, hooks, schedule, sessions, store_list
from console.models import Attachment, Session, Store, Version, Workspace
from console.sandbox import Fault
from tests.writers import ago


@pytest.fixture
def quiet(workspace):
    """Three synced stores that nobody has touched for a day, each with an idle session."""
    pairs = []
    for number in range(3):
        store = workspace.create_store(f"Store {number}", at=ago(days=1))["id"]
        pairs.append((store, workspace.create_session(stores=[store], at=ago(days=1))["id"]))
    worker.once(worker.Phase.SYNC)
    return pairs


def follow(seconds=31):
    """All of the worker's sync but the sweep and the store list, so many seconds later."""
    span = timedelta(seconds=seconds)
    Store.objects.update(caught_up_at=F("caught_up_at") - span, session_at=F("session_at") - span)
    Workspace.objects.update(
        sessions_due_at=F("sessions_due_at") - span, running_due_at=F("running_due_at") - span
    )
    for job in (
        hooks.read_recent_sessions,
        hooks.read_running_sessions,
        hooks.first_syncs,
        hooks.read_session_stores,
    ):
        job(0)


def write(workspace, store, session, path="/a.md"):
    return workspace.create_memory(store, path, "x", by=session)["memory_version_id"]


def is_mirrored(version_id):
    return Version.objects.filter(id=version_id, text__isnull=False).exists()


def stores_read(sandbox):
    return [call.path for call in sandbox.calls if "memory_stores" in call.path]


def test_a_session_that_came_and_went_costs_two_reads_of_its_own_store(sandbox, workspace, quiet):
    store = quiet[0][0]
    version = write(workspace, store, workspace.create_session(stores=[store])["id"])
    workspace.create_session(stores=[quiet[1][0]], access="read_only", status="running")
    sandbox.calls.clear()
    follow()
    assert is_mirrored(version)
    assert len(sandbox.calls) == 3
    for _ in range(5):
        follow()
    assert [store in path for path in stores_read(sandbox)] == [True, True]


def test_a_running_session_is_followed_to_its_last_write(sandbox, workspace, quiet, monkeypatch):
    store, session = quiet[0]
    # As if it were too old to be among the newest sessions.
    monkeypatch.setattr(activity, "poll_recent", lambda: None)
    workspace.set_session_status(session, "running")
    for number in range(4):
        version = write(workspace, store, session, f"/{number}.md")
        follow()
        assert is_mirrored(version)
    version = write(workspace, store, session)
    workspace.set_session_status(session, "idle")
    follow(600)
    assert is_mirrored(version)
    assert Session.objects.get(id=session).status == "idle"
    follow(60)
    sandbox.calls.clear()
    follow(60)
    assert stores_read(sandbox) == []


def test_an_idle_session_that_resumes_and_stops_between_two_polls_is_noticed(workspace, quiet):
    store, session = quiet[0]
    workspace.set_session_status(session, "running")
    version = write(workspace, store, session)
    workspace.set_session_status(session, "idle")
    follow()
    assert is_mirrored(version)


def test_a_version_that_is_listed_late_is_found_by_the_last_look(sandbox, workspace, quiet):
    store = quiet[0][0]
    sandbox.quirks.listing_lag = 40
    version = write(workspace, store, workspace.create_session(stores=[store])["id"])
    follow()
    assert not is_mirrored(version)
    sandbox.quirks.listing_lag = 0
    follow(46)
    assert is_mirrored(version)


def test_a_version_that_is_listed_too_late_for_the_first_sync_is_found_by_the_last_look(
    sandbox, workspace, quiet
):
    store = workspace.create_store("New")["id"]
    sandbox.quirks.listing_lag = 40
    version = write(workspace, store, workspace.create_session(stores=[store])["id"])
    store_list.refresh(budget.get_client())
    follow()
    assert not is_mirrored(version)
    sandbox.quirks.listing_lag = 0
    follow(46)
    assert is_mirrored(version)


def test_a_brand_new_store_is_read_without_listing_the_stores(sandbox, workspace, quiet):
    store, deleted = (workspace.create_store(name)["id"] for name in ("New", "Gone"))
    version = write(workspace, store, workspace.create_session(stores=[store, deleted])["id"])
    workspace.delete_store(deleted)
    sandbox.calls.clear()
    follow()
    follow()
    assert is_mirrored(version)
    assert not any(path.endswith("memory_stores") for path in stores_read(sandbox))
    assert sum(deleted in path for path in stores_read(sandbox)) == 1


def test_the_latest_news_goes_before_a_backlog(workspace, quiet):
    Store.objects.update(session_at=ago(minutes=5), caught_up_at=ago(hours=1))
    store, session = quiet[2]
    workspace.set_session_status(session, "running")
    sessions.catch_up(budget.get_client())
    assert schedule.session_stores()[0].id == store


def test_a_key_that_may_not_read_sessions_is_not_refused_at_every_poll(sandbox, quiet):
    sandbox.faults.append(refusal := Fault(path="sessions", status=403, times=None))
    for _ in range(3):
        follow()
    assert refusal.hits == 2


def many_stores(count, prefix, **fields):
    """Rows alone, last read two hours ago."""
    known = {"created_at": ago(days=9), "updated_at": ago(days=9), "seen_at": ago(), "metadata": {}}
    read = {"heads_synced": True, "history_synced": True, "caught_up_at": ago(hours=2)}
    Store.objects.bulk_create(Store(id=f"{prefix}{n}", **known | read | fields) for n in range(count))


def test_the_sweep_goes_first_where_no_session_announces_a_write(sandbox):
    many_stores(50, "quiet", last_write_at=ago(days=8), caught_up_at=ago(hours=3))
    many_stores(50, "followed", last_write_at=ago(minutes=31), session_at=ago(minutes=30))
    many_stores(1, "dreamt", last_write_at=ago(minutes=2), caught_up_at=ago(minutes=1))
    daily = {"last_write_at": ago(days=1), "session_at": ago(days=2), "caught_up_at": ago(minutes=6)}
    many_stores(1, "daily", **daily)
    due = [store.id.rstrip("0123456789") for store in schedule.catch_ups()]
    assert due == ["dreamt", "daily", *["followed"] * 4, "quiet", "quiet"]


def test_a_shared_store_keeps_its_pace_when_too_many_sessions_run(sandbox, settings):
    settings.CONSOLE_READS_PER_MINUTE = 600
    at_work = {"session_at": ago(), "caught_up_at": ago(seconds=40)}
    many_stores(300, "own", **at_work)
    many_stores(1, "shared", **at_work)
    for number in range(3):
        session = Session.objects.create(id=f"session{number}", status="running")
        for store_id in (f"own{number}", "shared0"):
            Attachment.objects.create(session=session, store_id=store_id, access="read_write")
    assert [store.id for store in schedule.session_stores()] == ["shared0"]
