"""Several people in one run, through the API, judged by what the generator planted."""

import pytest

from console.api.transport import Transport
from console.erasure import hooks
from console.models import Erasure
from console.sandbox import Fault
from tests.customers import scoring
from tests.customers.generator import generate
from tests.erasure.planted import Planted, as_list
from tests.erasure.roeder import AFTER, LIST, erase_people, plant, store_ids
from tests.support import command, contents, synced


@pytest.mark.parametrize(("seed", "language"), [(3, "en"), (4, "de")])
def test_what_is_sure_goes_and_nothing_else_changes(workspace, seed, language):
    world = generate(seed, language, customers=8)
    planted = Planted(workspace, world.workspace)
    customers = world.customers[:4]

    receipts = erase_people("--delete-stores", listed=as_list(customers))

    after = planted.read_back()
    total, left = scoring.traces(world, after, customers, only_sure=True)
    assert len(left) <= 0.03 * total, left
    assert scoring.bystanders(world, after, customers) == scoring.broken(world, after) == []
    for customer, receipt in zip(customers, receipts, strict=True):
        assert all("nobody has said" in item["reason"] for item in receipt["remaining"])
        if receipt["status"] == "complete":
            assert scoring.traces(world, after, [customer], only_sure=False)[1] == []


class Killed(BaseException):
    """Nothing catches it, and nothing is tidied up, as with `kill -9`."""


@pytest.mark.parametrize("calls", [1, 9, 17, 25, 33, 41])
def test_a_killed_run_is_finished_by_the_worker(workspace, monkeypatch, calls):
    stores = plant(workspace)
    synced()
    send = Transport._send
    sent = []

    def dying(*args):
        if len(sent) >= calls:
            raise Killed
        response = send(*args)
        sent.append(1)
        if len(sent) >= calls:
            raise Killed
        return response

    with monkeypatch.context() as patched, pytest.raises(Killed):
        patched.setattr(Transport, "_send", dying)
        patched.setattr("console.erasure.cases.stop", lambda *args, **options: None)
        erase_people("--delete-stores", "--possible", "leave")
    hooks.run_erasures(0)

    assert Erasure.objects.get().receipt["status"] == "complete"
    assert store_ids(workspace) == {stores.namesake, stores.team}
    assert {version["content"] for version in workspace.versions(stores.team)} == {None, *AFTER.values()}


@pytest.mark.parametrize("path", ["/sessions$", "/dreams$", "/memory_versions$", "/redact$"])
def test_the_command_waits_out_an_outage(patient, sandbox, workspace, path):
    stores = plant(workspace)
    sandbox.faults.append(Fault(path=path, status=529, times=25))
    ran = command("erase_people", "-", "--apply", "--delete-stores", "--possible", "leave", stdin=LIST)
    assert (ran.code, "Waiting for the API" in ran.err) == (0, True)
    assert contents(workspace, stores.team) == AFTER
