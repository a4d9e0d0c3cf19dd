from console.mirror import sync
from console.sandbox import Fault
from tests.support import synced, text_of


def test_connect_says_why_the_key_does_not_work(viewer, sandbox):
    sandbox.quirks.required_key = "some-other-key"
    sync.run()
    assert "did not accept the key" in text_of(viewer.get("/connect/"))


def test_an_empty_workspace_has_no_time_of_a_last_check(viewer):
    synced()
    assert "last complete check" not in text_of(viewer.get("/sync/"))


def test_a_failed_list_does_not_claim_that_every_store_is_covered(viewer, sandbox, store):
    synced()
    sandbox.faults.append(Fault(path="memory_stores$", status=500, times=None))
    sync.run()
    page = text_of(viewer.get("/stores/", follow=True))
    assert "Incomplete: The API" in page
    assert "1 of 1" not in page
