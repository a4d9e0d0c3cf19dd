from dataclasses import replace

import pytest
from django.db.models import F

from console import budget, worker
from console.api import errors
from console.api.writer import Writer
from console.mirror import coverage, sync
from console.models import Outage
from console.sandbox import Fault
from tests.support import command, synced, text_of, writes


@pytest.fixture
def stores(workspace, settings):
    """Forty synced stores, and a breaker that takes any second failure for an outage."""
    made = [workspace.create_store(f"Store {number}")["id"] for number in range(40)]
    synced()
    settings.OUTAGE_AFTER_SECONDS = 0
    return made


def let_time_pass():
    Outage.objects.update(next_check_at=F("next_check_at") - 3)


def fail_once(store_id):
    with pytest.raises(errors.Passing):
        budget.get_client().store(store_id)


@pytest.mark.parametrize("attempts", [1, 3])
def test_an_outage_is_paid_for_and_reported_once(sandbox, stores, settings, attempts):
    settings.WORKER_RETRIES = replace(settings.WORKER_RETRIES, attempts=attempts)
    sandbox.faults.append(Fault(status=529, times=None))
    sandbox.calls.clear()
    ran = command("search", stdin="Ann Lee")
    assert ran.code == 1
    assert len(sandbox.calls) <= 4
    assert ran.err.count("Incomplete:") == 1
    assert "40 stores" in ran.err


@pytest.mark.parametrize("fault", [{"status": 429, "retry_after": 0}, {"status": 402}, {"status": 401}])
def test_a_refusal_of_every_call_is_not_paid_for_once_a_store(sandbox, stores, fault):
    sandbox.faults.append(Fault(times=None, **fault))
    sandbox.calls.clear()
    assert len(sync.run().failed) == 40
    assert len(sandbox.calls) <= 3
    assert not coverage.of(stores[:1]).complete


def test_every_pages_coverage_says_so_at_once_and_recovers_by_itself(viewer, sandbox, stores):
    sandbox.faults.append(fault := Fault(status=529, times=None))
    fail_once(stores[0])
    page = text_of(viewer.post("/search/", {"q": "Ann", "store": stores[1]}, follow=True))
    assert "The API has stopped answering" in page
    assert not coverage.of(stores[1:2]).complete

    fault.lift()
    let_time_pass()
    worker.once()
    assert not Outage.objects.exists()
    assert coverage.of().complete


def test_a_silent_api_costs_one_short_wait_and_one_check(sandbox, stores, settings):
    settings.WORKER_RETRIES = replace(settings.WORKER_RETRIES, first_read_timeout=0.2)
    settings.OUTAGE_CHECK_TIMEOUT = 0.2
    sandbox.faults.append(Fault(silent=True, times=None))
    assert len(sync.run().failed) == 40
    assert sandbox.faults[0].hits == 2
    assert not coverage.of(stores[:1]).complete


def test_a_page_does_not_wait_twice_for_a_silent_api(sandbox, store, settings):
    settings.PAGE_RETRIES = replace(settings.PAGE_RETRIES, first_read_timeout=0.2, longest_wait=0.1)
    sandbox.faults.append(Fault(silent=True, times=None))
    fail_once(store)
    assert sandbox.faults[0].hits == 1


def test_no_write_is_sent_during_an_outage_and_the_caller_knows_it(sandbox, stores):
    sandbox.faults.append(Fault(status=529, times=None))
    fail_once(stores[0])
    with pytest.raises(errors.Unreachable):
        Writer(budget.get_client().transport).archive_store(stores[0])
    assert writes(sandbox) == []


def test_a_write_that_reveals_the_outage_may_still_have_happened(sandbox, stores):
    sandbox.faults.append(Fault(status=529, times=None))
    with pytest.raises(errors.Unavailable):
        Writer(budget.get_client().transport).archive_store(stores[0])


def test_bad_stores_are_no_outage(sandbox, stores):
    sandbox.faults.extend(Fault(path=store_id, status=500, times=None) for store_id in stores[:2])
    outcome = sync.run()
    assert set(outcome.failed) == set(stores[:2])
    assert coverage.of(stores[2:]).complete


def test_a_failing_list_of_stores_is_no_outage(sandbox, stores):
    sandbox.faults.append(Fault(path="memory_stores$", status=500, times=None))
    assert len(sync.run().read) == 40


def test_a_blip_is_no_outage(sandbox, stores, settings):
    settings.OUTAGE_AFTER_SECONDS = 60
    sandbox.faults.append(fault := Fault(status=529, times=None))
    fail_once(stores[0])
    assert coverage.of().complete
    fault.lift()
    synced()


def test_a_call_after_the_outage_ends_it_without_a_worker(sandbox, stores):
    sandbox.faults.append(fault := Fault(status=529, times=None))
    fail_once(stores[0])
    fault.lift()
    let_time_pass()
    synced()
