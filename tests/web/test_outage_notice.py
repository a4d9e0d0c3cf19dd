"""Pages that rely on the sync say so when the console cannot see new text."""

from console.mirror import sync
from console.sandbox import Fault
from tests.erasure.roeder import open_request, plant
from tests.support import synced, text_of
from tests.watch.helpers import erased


def test_alerts_holds_and_the_watch_say_when_the_api_is_down(sandbox, store, other, compliance, settings):
    case = erased(other)
    hold_url = compliance.post("/holds/new/", {"reference": "LIT-7", "store": store})["Location"]
    urls = ["/alerts/", hold_url, case.get_absolute_url(), f"/stores/{store}/restore/"]
    synced()
    for url in urls:
        assert "cannot see new text" not in text_of(compliance.get(url))

    settings.OUTAGE_AFTER_SECONDS = 0
    sandbox.faults.append(Fault(status=529, times=None))
    sync.run()
    for url in urls:
        shown = text_of(compliance.get(url))
        assert "cannot see new text" in shown
        assert "The API has stopped answering" in shown


def test_alerts_and_the_watch_say_when_one_store_cannot_be_read(sandbox, store, other, compliance):
    case = erased(other)
    sandbox.faults.append(Fault(path=f"{store}/", status=403, times=None))
    sync.run()
    for url in ("/alerts/", case.get_absolute_url()):
        assert "cannot see new text in 1 store" in text_of(compliance.get(url))


def test_a_document_that_is_not_made_blames_a_refused_key(sandbox, workspace, compliance):
    plant(workspace)
    case = open_request(compliance, "/erasures/new/?type=access").context["case"]
    sandbox.faults.append(Fault(status=401, times=None))
    sync.run()
    assert "did not accept the key" in text_of(compliance.get(f"{case.get_absolute_url()}document/"))
