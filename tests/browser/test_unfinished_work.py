from playwright.sync_api import expect

from console.sandbox import Fault
from tests.browser.looks import check_looks
from tests.support import history_of, synced, url_of, write_versions


def test_a_failed_redaction_is_found_in_the_list_and_finished(sandbox, workspace, store, page):
    memory, ids = write_versions(workspace, store, "/calls.md", "PIN 884422", "Rang. PIN 884422")
    synced()
    page.open(url_of(memory, f"versions/{ids[1]}/redact/"))
    page.get_by_label("Text", exact=True).fill("Rang.")
    page.get_by_role("button", name="Continue").click()
    sandbox.faults.append(Fault("POST", "/redact$", status=403))
    page.get_by_role("button", name="Redact", exact=True).click()
    expect(page.get_by_text("Incomplete.")).to_be_visible()
    check_looks(page, "redact-failed")

    page.get_by_role("link", name="Unfinished").click()
    check_looks(page, "unfinished")
    page.get_by_role("button", name="Retry").click()

    expect(page.get_by_text("Finished. Redacted 2 versions.")).to_be_visible()
    expect(page.get_by_role("link", name="Unfinished")).to_be_hidden()
    assert history_of(workspace, memory) == [None, None, "Rang."]


def test_a_dreams_page_goes_on_after_the_console_was_away(workspace, store, session, page):
    synced()
    page.open(f"/dreams/new/?store={store}")
    page.get_by_role("checkbox", name="Ticket 1").check()
    page.route("**/dreams/*/", fail_polls)
    page.get_by_role("button", name="Start the dream").click()
    expect(page.get_by_text("The console is not answering")).to_be_visible()
    page.unroute("**/dreams/*/")
    expect(page.get_by_text("Finished.")).to_be_visible()
    page.errors.clear()


def fail_polls(route):
    if "hx-request" in route.request.headers:
        route.abort()
    else:
        route.continue_()
