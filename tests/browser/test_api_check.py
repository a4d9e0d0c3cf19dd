from playwright.sync_api import expect

from console.models import Workspace
from tests.browser.looks import check_looks


def test_an_admin_checks_the_api_from_the_start_page(page, sandbox):
    Workspace.objects.update(started_at=None)
    sandbox.quirks.redact_twice_fails = True
    sandbox.quirks.ignores_preconditions = True
    page.open("/start/")
    page.get_by_role("button", name="Run the check").click()
    expect(page.get_by_role("heading", name="Makes the console unsafe")).to_be_visible()
    check_looks(page, "api-check")
    page.get_by_role("link", name="Back to the first sync").click()
    expect(page.get_by_text("Unsafe: this API breaks a rule")).to_be_visible()
    check_looks(page, "api-check-offer")


def test_pages_follow_the_time_zone_of_the_browser(page):
    page.context.new_cdp_session(page).send(
        "Emulation.setTimezoneOverride", {"timezoneId": "America/New_York"}
    )
    page.open("/stores/")
    page.open("/audit/")
    expect(page.get_by_label("From (America/New York)")).to_be_visible()
    check_looks(page, "time-zone")
