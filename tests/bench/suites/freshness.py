"""How soon a session's write is in the inbox, findings and an alert, on the default budget, in real time.

The sweep, the reconciles and the store list are all overdue, so that the idle budget is fully contested.
"""

import sqlite3
import time
from contextlib import closing

from tests import processes
from tests.alerts import listeners
from tests.bench.lab import LATENCY, Row, at_most
from tests.findings.values import token
from tests.writers import ago

_RUNNING = 30
_IDLE = 1000
_LISTING_LAG = 20
_WARM_UP = 25
_GIVE_UP = 180
# The stores are empty, so this is all that a first sync would have learnt of them, without its calls.
_AS_IF_SYNCED = """
from datetime import timedelta
from django.utils import timezone
from console import budget
from console.mirror import sessions, store_list, sync
from console.models import Store, Workspace
sync.start()
store_list.refresh(budget.get_client())
now = timezone.now()
old = now - timedelta(days=2)
Store.objects.update(heads_synced=True, history_synced=True, cursor=now, caught_up_at=old, reconciled_at=old)
sessions.catch_up(budget.get_client())
Workspace.objects.update(list_due_at=now)
"""
_FOUND = """
    SELECT version.id FROM console_version version
    JOIN console_finding finding ON finding.text_id = version.text_id
    JOIN console_foundvalue value ON value.digest = finding.digest AND value.told = 2
    JOIN console_change inbox ON inbox.memory_id = version.memory_id AND NOT inbox.waiting
"""


def measure(labs):
    for size in (5_000, 50_000):
        yield from _measure(labs.new().prepare(), size)


def _measure(lab, size):
    workspace = lab.workspace
    with workspace.bulk():
        stores = [workspace.create_store(f"User {number}", at=ago(days=3))["id"] for number in range(size)]
        # The sweep and the reconciles begin at an end of the list, and must not find a write by luck.
        stores = stores[size // 3 : size // 3 + 2 * _IDLE]
        idle = [
            workspace.create_session(stores=[store], at=ago(minutes=_IDLE + 60 - number))["id"]
            for number, store in enumerate(stores[:_IDLE])
        ]
        running = [
            workspace.create_session(stores=[store], status="running", at=ago(hours=1))["id"]
            for store in stores[-_RUNNING:]
        ]
    lab.run("shell", "-c", _AS_IF_SYNCED, latency=0)
    lab.box.quirks.listing_lag = _LISTING_LAG
    lab.settings = {name: value for name, value in lab.settings.items() if "PER_MINUTE" not in name}

    with (
        listeners.webhook() as hook,
        processes.serving(lab.folder, lab.settings | {"CONSOLE_NOTIFY_URLS": hook.url}),
    ):
        time.sleep(_WARM_UP)
        with lab.counting(LATENCY) as ran:
            began = time.time()
            versions = _write(workspace, stores, idle, running)
            found_at = _watch(lab, versions, hook)
    for case, version in versions.items():
        seconds = found_at.get(version, began + _GIVE_UP) - began
        yield at_most(f"{size:,} stores, {case}: in the inbox, findings and alerts", seconds, 120, "s")
    last_message = hook.times[-1] if _count_told(hook) == len(versions) else began + _GIVE_UP
    yield at_most(
        f"{size:,} stores: all sent out, in {len(hook.times)} messages", last_message - began, 120, "s"
    )
    yield at_most(f"{size:,} stores: all calls", ran.calls / ran.seconds * 60, 120, "a minute")
    polls = sum("/sessions" in call.path for call in lab.box.calls)
    yield Row(f"{size:,} stores: calls for sessions", f"{polls / ran.seconds * 60:.0f} a minute")


def _write(workspace, stores, idle, running):
    """A token from each sort of session. Returns the version of each."""

    def leak(store, session):
        return workspace.create_memory(store, "/a.md", token(session), by=session)["memory_version_id"]

    def new_session(store):
        return leak(store, workspace.create_session(stores=[store])["id"])

    versions = {
        "a running session": leak(stores[-1], running[-1]),
        "a session that stops at once": leak(stores[-2], running[-2]),
        "a new session that is already over": new_session(stores[_IDLE]),
        "the same in a brand-new store": new_session(workspace.create_store("New")["id"]),
    }
    workspace.set_session_status(running[-2], "idle")
    for case, number in (
        ("an old idle session that resumes", 0),
        ("a recent one, for an instant", _IDLE - 100),
    ):
        workspace.set_session_status(idle[number], "running")
        versions[case] = leak(stores[number], idle[number])
    workspace.set_session_status(idle[_IDLE - 100], "idle")
    return versions


def _watch(lab, versions, hook):
    found_at = {}
    deadline = time.time() + _GIVE_UP
    while time.time() < deadline and (len(found_at) < len(versions) or _count_told(hook) < len(versions)):
        time.sleep(0.5)
        with closing(sqlite3.connect(lab.folder / "data" / "console.sqlite3")) as database:
            for (version,) in database.execute(_FOUND):
                found_at.setdefault(version, time.time())
    return found_at


def _count_told(hook):
    return sum(int(message.splitlines()[1].split()[0]) for message in hook.messages)
