"""The check leaves nothing behind, and touches nothing else."""

from datetime import timedelta

import pytest
from django.utils import timezone

from console import worker
from console.api_check import running, services, throwaway
from console.mirror import sync
from console.models import Alert, ApiCheck, AuditEvent, Change, Finding, Role, Store, Version, Workspace
from console.sandbox import Fault
from console.worker import Phase
from tests.support import SYSTEM, command, synced, text_of, writes


def store_ids(workspace):
    return {store["id"] for store in workspace.stores()}


def test_without_apply_it_only_says_what_it_would_do(sandbox):
    ran = command("check_api")
    assert ran.code == 0
    assert "cannot be redacted" in ran.out
    assert sandbox.calls == []


def test_before_start_it_agrees_with_the_sandbox_and_touches_no_other_store(sandbox, store, agent, settings):
    Workspace.objects.update(started_at=None)
    ran = command("check_api", "--apply")
    assert ran.code == 0, ran
    assert [heading for heading, _ in services.latest().sections] == ["Agreed"]
    assert store_ids(sandbox.workspace) == {store}
    assert not [call for call in sandbox.calls if store in call.path]
    assert (Workspace.get().started_at, Store.objects.count()) == (None, 0)
    assert settings.CONSOLE_API_KEY not in ran.out + ran.err
    assert "/check/" not in ran.out + ran.err
    assert list(AuditEvent.objects.order_by("id").values_list("action", "outcome")) == [
        ("check_api", "started"),
        ("create_store", "done"),
        ("delete_store", "done"),
        ("check_api", "done"),
    ]
    # The manual gives these figures.
    assert len(writes(sandbox)) <= 70
    assert len(sandbox.calls) <= 140


def test_a_sync_during_the_check_copies_nothing_of_its_store(sandbox, store):
    def sync_meanwhile(done, total):
        if done == total - 1:
            synced()
            worker.once(Phase.ANALYSE)

    assert services.run_now(by=SYSTEM, progress=sync_meanwhile).outcome == "done"
    assert list(Store.objects.values_list("id", flat=True)) == [store]
    assert not any(model.objects.exists() for model in (Version, Change, Finding, Alert))


def test_ctrl_c_deletes_the_store(sandbox):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        services.run_now(by=SYSTEM, progress=interrupt)
    assert store_ids(sandbox.workspace) == set()
    assert services.latest().outcome == "incomplete"


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ({"method": "POST", "path": "/memory_stores$", "drop": "after"}, 1),
        ({"method": "POST", "path": "/redact$", "status": 500}, 1),
        ({"method": "POST", "path": "/memories$", "status": 402}, 1),
        ({"method": "DELETE", "path": r"/memstore_\w+$", "drop": "after"}, 0),
        ({"method": "DELETE", "path": r"/memstore_\w+$", "drop": "before"}, 0),
    ],
)
def test_the_store_is_deleted_after_a_failure_or_a_lost_reply(sandbox, store, fault, code):
    sandbox.faults.append(Fault(**fault))
    ran = command("check_api", "--apply")
    assert ran.code == code
    assert "unsafe" not in ran.out.lower()
    assert store_ids(sandbox.workspace) == {store}


def test_a_store_that_cannot_be_deleted_is_named_and_the_worker_deletes_it_later(sandbox, settings):
    fault = Fault(method="DELETE", path=r"/memstore_\w+$", status=500, times=None)
    sandbox.faults.append(fault)
    ran = command("check_api", "--apply")
    (left,) = store_ids(sandbox.workspace)
    assert ran.code == 1
    assert f"{left} may remain" in ran.err
    fault.lift()
    settings.CONSOLE_READ_ONLY = True
    worker.once(Phase.TIDY)
    assert store_ids(sandbox.workspace) == {left}
    settings.CONSOLE_READ_ONLY = False
    worker.once(Phase.TIDY)
    assert store_ids(sandbox.workspace) == set()


@pytest.mark.parametrize("reply_was_saved", [True, False])
def test_a_later_run_deletes_what_a_killed_one_left_and_no_lookalike(sandbox, workspace, reply_was_saved):
    killed = ApiCheck(by=SYSTEM, state=ApiCheck.State.RUNNING)
    left = throwaway.create(killed, running._writer())
    if not reply_was_saved:
        ApiCheck.objects.update(store_id="")
    others = {
        workspace.create_store(throwaway.NAME)["id"],
        workspace.create_store(throwaway.NAME, metadata=dict.fromkeys(left.metadata, "another"))["id"],
        workspace.create_store("A copy", metadata=left.metadata)["id"],
    }
    assert sync.run().complete
    assert set(Store.objects.values_list("id", flat=True)) == others
    assert command("check_api", "--apply").code == 0
    assert store_ids(workspace) == others


def test_a_store_that_never_came_is_looked_for_only_for_a_while(sandbox):
    sandbox.faults.append(Fault(method="POST", path="/memory_stores$", drop="before"))
    assert "may remain" in command("check_api", "--apply").err
    ApiCheck.objects.update(store_sent_at=timezone.now() - timedelta(minutes=11))
    services.tidy_up(0)
    assert not services.with_store_left().exists()


def test_a_read_only_console_refuses(sandbox, admin, settings):
    settings.CONSOLE_READ_ONLY = True
    assert command("check_api", "--apply").code == 2
    assert "read-only" in text_of(admin.post("/api-check/"))
    assert sandbox.calls == []


def test_a_check_does_not_run_for_someone_who_is_no_longer_an_admin(sandbox, admin):
    admin.post("/api-check/")
    admin.user.role = Role.VIEWER
    admin.user.save()
    services.run_waiting(0)
    assert writes(sandbox) == []
    assert services.latest().outcome == "incomplete"
