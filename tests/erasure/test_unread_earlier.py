"""Where an erasure could not look, a later one finishes it only by looking for the same."""

from datetime import UTC, datetime, timedelta

import pytest

from console.erasure import cases, follow_ups, leftovers, watching
from console.models import Erasure, Version, Watch
from console.sandbox import Fault
from console.watch import services as watch
from tests.erasure import roeder
from tests.erasure.people import EMAIL, NAME, after_the_worker, erase, finish, traces
from tests.support import SYSTEM, text_of

OVERLOOKED = "The earlier erasure could not search everywhere"


@pytest.fixture
def broken(sandbox, workspace, store):
    store_id = workspace.create_store("Broken")["id"]
    workspace.create_memory(store_id, "/a.md", f"{NAME} wrote from {EMAIL}")
    workspace.create_memory(store_id, "/b.md", "Escalate to t.roeder@example.org.")
    sandbox.faults.append(Fault("GET", store_id, status=400, times=None))
    return store_id


@pytest.fixture
def first(sandbox, broken):
    receipt = erase()
    assert [item["store_id"] for item in receipt["unread_stores"]] == [broken]
    sandbox.faults.clear()
    return Erasure.objects.get(id=receipt["id"])


def test_other_terms_do_not_finish_a_store_that_was_unread(workspace, first):
    for terms in ("Donald Duck", "Daisy Duck", NAME):
        assert OVERLOOKED in erase("--may-be-absent", terms=terms)["problems"][0]
        assert leftovers.case_ids().count() == 1
    assert erase(terms=EMAIL)["status"] == "complete"
    assert traces(workspace) == []
    assert not leftovers.case_ids()


def test_the_same_terms_finish_it(workspace, first):
    receipt = erase()
    assert (receipt["status"], receipt["caveats"], traces(workspace)) == ("complete", [], [])
    assert not leftovers.case_ids()


def test_erase_again_finishes_it_after_other_terms(compliance, workspace, first):
    second = Erasure.objects.get(id=erase(terms="Donald Duck")["id"])
    url = follow_ups.open_follow_up(second, by=SYSTEM).get_absolute_url()
    assert "Complete" in text_of(finish(compliance, after_the_worker(compliance, url)))
    assert traces(workspace) == []
    assert not leftovers.case_ids()


def test_erase_again_reads_old_versions_only_where_the_first_could_not(compliance, sandbox, workspace, store):
    long_ago = datetime.now(UTC) - timedelta(days=10)
    unread = workspace.create_store("Unread", at=long_ago)["id"]
    workspace.create_memory(unread, "/a.md", f"{NAME} wrote from {EMAIL}", at=long_ago)
    workspace.create_memory(store, "/b.md", "Tea", at=long_ago)
    sandbox.faults.append(Fault("GET", unread, status=400, times=None))
    first = Erasure.objects.get(id=erase()["id"])
    sandbox.faults.clear()
    url = after_the_worker(compliance, follow_ups.open_follow_up(first, by=SYSTEM).get_absolute_url())

    assert Version.objects.filter(store_id=store).exists()
    assert {version.store_id for version in watching._in_doubt(first)} == {unread}
    assert "Complete" in text_of(finish(compliance, url))
    assert traces(workspace) == []


def test_a_wider_scope_does_not_lose_what_was_looked_for(sandbox, broken):
    assert erase("--store", broken)["status"] == "incomplete"
    sandbox.faults.clear()
    for terms in ("Donald Duck", "Daisy Duck"):
        assert OVERLOOKED in erase(terms=terms)["problems"][0]


def test_other_terms_do_not_finish_sessions_that_were_unread(sandbox, workspace, store):
    workspace.create_session(NAME, [store])
    sandbox.faults.append(Fault("GET", "/v1/sessions", status=400, times=None))
    assert erase()["status"] == "incomplete"
    sandbox.faults.clear()
    assert OVERLOOKED in erase(terms="Donald Duck")["problems"][0]
    assert erase(terms=NAME)["status"] == "complete"


def test_another_person_does_not_finish_a_store_that_was_unread(sandbox, broken):
    assert roeder.erase_people()[0]["status"] == "incomplete"
    sandbox.faults.clear()
    (receipt,) = roeder.erase_people(listed="reference,name\nDSR-12,Donald Duck\n")
    assert OVERLOOKED in receipt["problems"][0]
    assert roeder.erase_people()[0]["status"] == "complete"


def test_without_a_watch_the_earlier_case_stays_in_sight(first):
    watch.set_days(first, 0, by=SYSTEM)
    for terms in ("Donald Duck", "Daisy Duck"):
        assert "cannot tell" in erase("--may-be-absent", terms=terms)["statement"]
        assert leftovers.is_unfinished(first)


def test_a_watch_that_other_terms_renewed_does_not_vouch_for_the_first(compliance, first):
    Watch.objects.update(until=first.created_at)
    second = Erasure.objects.get(id=erase("--may-be-absent", terms="Donald Duck")["id"])
    cases.check_again(second, terms="", by=SYSTEM)
    after_the_worker(compliance, second.get_absolute_url())
    url = follow_ups.open_follow_up(second, by=SYSTEM).get_absolute_url()
    finish(compliance, after_the_worker(compliance, url))
    assert leftovers.is_unfinished(first)
