"""Pages that rely on the sync say so when the console cannot see new text."""

from console.mirror import sync
from console.sandbox import Fault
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
