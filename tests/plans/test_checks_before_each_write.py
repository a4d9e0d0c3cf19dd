import time

import pytest
from django.db import connections

from console import audit_log
from console.budget import Limiter
from console.db import leases
from console.mirror import scrub
from console.models import Lease, Role, Step, User
from console.plans import executor, step_runner
from console.sandbox import Fault
from tests.plans.building import approved, delete, states, update
from tests.support import contents, files_holding, synced, writes


@pytest.fixture(autouse=True)
def files(other):
    other.put("/a.md", "a")
    other.put("/b.md", "b")
    synced()


def during_the_next_read(sandbox, change):
    def hook():
        change()
        connections.close_all()

    sandbox.faults.append(Fault("GET", "/memories/", hook=hook))


def test_a_rename_made_while_the_write_waits_for_its_turn_is_seen(workspace, store, other, monkeypatch):
    acquire = Limiter.acquire

    def slowly(limiter, *, write):
        if write:
            other.rename("/a.md", "/keep.md")
        acquire(limiter, write=write)

    monkeypatch.setattr(Limiter, "acquire", slowly)
    executor.run(approved(delete("/a.md")))
    assert "/keep.md" in contents(workspace, store)


def test_a_rename_made_while_the_database_is_busy_is_seen(workspace, store, other, monkeypatch):
    record = audit_log.record

    def slowly(*args, **fields):
        if fields["outcome"] == "started":
            other.rename("/a.md", "/keep.md")
            time.sleep(0.02)
        record(*args, **fields)

    monkeypatch.setattr(step_runner, "_STALE_SECONDS", 0.01)
    monkeypatch.setattr(audit_log, "record", slowly)
    executor.run(approved(delete("/a.md")))
    assert "/keep.md" in contents(workspace, store)


def test_a_rename_made_during_a_rate_limit_is_seen(sandbox, workspace, store, other):
    refusal = Fault("DELETE", status=429, retry_after=0.01, hook=lambda: other.rename("/a.md", "/keep.md"))
    sandbox.faults.append(refusal)
    executor.run(approved(delete("/a.md")))
    assert "/keep.md" in contents(workspace, store)


def test_a_process_that_has_lost_its_lease_writes_nothing(sandbox):
    plan = approved(delete("/a.md"))
    during_the_next_read(sandbox, lambda: Lease.objects.filter(name=f"plan:{plan.id}").update(token="theirs"))
    with pytest.raises(leases.Lost):
        executor.run(plan)
    assert writes(sandbox) == []


@pytest.mark.parametrize("change", ["demoted", "deactivated", "read-only"])
def test_the_right_to_write_is_checked_at_each_step(editor, sandbox, settings, change):
    plan = approved(delete("/a.md"), delete("/b.md", stage=1), by=editor.user.actor)

    def withdraw_the_right():
        if change == "read-only":
            settings.CONSOLE_READ_ONLY = True
        else:
            User.objects.update(**{"role": Role.VIEWER} if change == "demoted" else {"is_active": False})

    during_the_next_read(sandbox, withdraw_the_right)
    executor.run(plan)
    assert states(plan) == ["done", "failed"]
    assert len(writes(sandbox)) == 1


def test_a_waiting_edit_is_withdrawn_when_its_version_is_redacted(workspace, store, other):
    secret = other.put("/a.md", "pin swordfish")
    synced()
    plan = approved(update("/a.md", content="pin swordfish, and more"))
    other.put("/a.md", "clean")
    workspace.redact(store, secret)
    synced(full=True)
    assert scrub.run()
    assert states(plan) == [Step.State.SKIPPED]
    assert files_holding("swordfish") == []
