import pytest

from console.plans import executor
from console.sandbox import Fault
from tests.plans.building import approved, create
from tests.support import synced


def test_a_spend_limit_is_not_taken_for_a_full_store(sandbox, store, other):
    other.put("/a.md", "a")
    synced()
    sandbox.faults.append(Fault.block("spend_limit", method="POST"))
    step = executor.run(approved(create(store, "/b.md", "b"))).first
    assert (step.state, "full" in step.reason) == ("failed", False)


@pytest.mark.parametrize("status", [400, 402, 409])
def test_a_refusal_with_no_cause_is_not_taken_for_a_full_store(sandbox, store, status):
    synced()
    sandbox.faults.append(Fault("POST", status=status))
    step = executor.run(approved(create(store, "/b.md", "b"))).first
    assert f"HTTP {status}" in step.reason
    assert "full" not in step.reason
