from playwright.sync_api import expect

from console.mirror import sync
from console.sandbox import Fault
from tests.browser.looks import check_looks
from tests.support import synced


def test_the_sync_page_shows_an_outage_and_its_end(sandbox, store, settings, page):
    synced()
    settings.OUTAGE_AFTER_SECONDS = 0
    sandbox.faults.append(fault := Fault(status=529, times=None))
    sync.run()
    page.open("/stores/")
    expect(page.get_by_text("The API has stopped answering")).to_be_visible()
    check_looks(page, "stores-outage")

    page.get_by_role("link", name="See the sync").click()
    notice = page.get_by_text("The API has stopped answering")
    expect(notice).to_be_visible()
    check_looks(page, "sync-outage")
    fault.lift()
    expect(notice).to_be_hidden()
