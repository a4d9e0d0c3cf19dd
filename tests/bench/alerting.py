"""How soon a session's write is in the inbox, findings and an alert, on the default budget, in real time.

The sweep, the reconciles and the store list are all overdue, so that the idle budget is fully contested.
"""

import re
import sqlite3
import time
from contextlib import closing

from tests import processes
from tests.alerts import listeners
from tests.bench.lab import Row, at_most, peak_mb
from tests.findings.values import token
from tests.writers import ago

_MOST_RUNNING = 30
_MOST_IDLE = 1000
_LISTING_LAG = 20
_WARM_UP = 25
_GIVE_UP = 180
_TARGET_SECONDS = 120
_MAKE_OVERDUE = """
from datetime import timedelta
from django.utils import timezone
from console import budget, worker
from console.mirror import sessions
from console.models import Store, Workspace
sessions.catch_up(budget.get_client(budget.Priority.TASK))
worker.once(worker.Phase.ANALYSE)
now = timezone.now()
old = now - timedelta(days=2)
Store.objects.update(caught_up_at=old, reconciled_at=old)
Workspace.objects.update(list_due_at=now)
"""
_FOUND = """
    SELECT 1 FROM console_version version
    JOIN console_finding finding ON finding.text_id = version.text_id
    JOIN console_foundvalue value ON value.digest = finding.digest AND value.told = 2
    JOIN console_change inbox ON inbox.memory_id = version.memory_id AND NOT inbox.waiting
    WHERE version.id = ?
"""


def measure(lab):
    """The lab must be synced."""
    workspace = lab.workspace
    size = len(lab.stores)
    # The sweep and the reconciles begin at an end of the list, and must not find a write by luck.
    stores = lab.stores[size // 3 : 2 * size // 3]
    idle_count = min(_MOST_IDLE, size // 5)
    running_count = min(_MOST_RUNNING, size // 15)
    with workspace.bulk():
        idle = [
            workspace.create_session(stores=[store], at=ago(minutes=idle_count + 60 - number))["id"]
            for number, store in enumerate(stores[:idle_count])
        ]
        running = [
            workspace.create_session(stores=[store], status="running", at=ago(hours=1))["id"]
            for store in stores[-running_count:]
        ]
    lab.run("shell", "-c", _MAKE_OVERDUE, latency=0)
    lab.box.quirks.listing_lag = _LISTING_LAG
    lab.use_default_budget()

    with (
        listeners.webhook() as hook,
        processes.serving(lab.folder, lab.settings | {"CONSOLE_NOTIFY_URLS": hook.url}) as server,
    ):
        time.sleep(_WARM_UP)
        with lab.counting() as ran:
            began = time.time()
            versions = _write(workspace, stores, idle, running)
            found_at = _watch(lab, versions, hook)
        server_mb = peak_mb(server.pid)

    for case, version in versions.items():
        yield _waited(f"from a write to its alert, {case}", began, found_at.get(version))
    sent_at = hook.times[-1] if _count_told(hook) == len(versions) else None
    yield _waited(f"all {len(versions)} alerts sent out, in {len(hook.times)} messages", began, sent_at)
    yield from _calls(lab, ran, len(versions))
    yield at_most("memory of `serve` meanwhile", server_mb, 200, "MB")


def _waited(what, began, ended):
    if ended is None:
        return Row(what, f"not within {_GIVE_UP} s", f"≤ {_TARGET_SECONDS} s", met=False)
    return at_most(what, ended - began, _TARGET_SECONDS, "s")


def _calls(lab, ran, writes):
    # One list of sessions and one listing a store, for someone who knew when to ask. The API tells nobody.
    fewest = 1 + writes
    polls = sum("/sessions" in call.path for call in lab.box.calls)
    measured = f"{ran.calls} against {fewest}: {ran.calls / fewest:.0f}x, with {polls} for sessions"
    yield Row("all calls until then, the sweep included", measured)
    yield at_most("their rate", ran.calls / max(ran.seconds, 60) * 60, 120, "a minute")


def _write(workspace, stores, idle, running):
    """A token from each sort of session. Returns the version of each."""

    def leak(store, session):
        return workspace.create_memory(store, "/a.md", token(session), by=session)["memory_version_id"]

    def new_session(store):
        return leak(store, workspace.create_session(stores=[store])["id"])

    versions = {
        "a running session": leak(stores[-1], running[-1]),
        "a session that stops at once": leak(stores[-2], running[-2]),
        "a new session that is already over": new_session(stores[len(idle)]),
        "the same in a brand-new store": new_session(workspace.create_store("New")["id"]),
    }
    workspace.set_session_status(running[-2], "idle")
    recent = len(idle) * 9 // 10
    for case, number in (("an old idle session that resumes", 0), ("a recent one, for an instant", recent)):
        workspace.set_session_status(idle[number], "running")
        versions[case] = leak(stores[number], idle[number])
    workspace.set_session_status(idle[recent], "idle")
    return versions


def _watch(lab, versions, hook):
    found_at = {}
    deadline = time.time() + _GIVE_UP
    while time.time() < deadline and (len(found_at) < len(versions) or _count_told(hook) < len(versions)):
        time.sleep(0.5)
        with closing(sqlite3.connect(lab.folder / "data" / "console.sqlite3")) as database:
            for version in versions.values():
                if database.execute(_FOUND, [version]).fetchone():
                    found_at.setdefault(version, time.time())
    return found_at


def _count_told(hook):
    """After a message's title, the line for each kind of alert begins with a count."""
    return sum(int(re.search(r"\n(\d+) ", message)[1]) for message in hook.messages)
