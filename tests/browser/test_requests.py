from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from tests.browser.looks import check_looks, settle
from tests.erasure.customers import identity, plant, still_there
from tests.erasure.workbooks import workbook


def test_a_spreadsheet_of_requests_is_erased_in_one_go(workspace, page):
    plant(workspace, 5, mentioned=5)
    rows = [["Ticket", "Full name", "E-mail address", "Customer id", "Received", "Notes"]]
    for number, age in enumerate([40, 27, 3]):
        rows.append([f"R-{number}", *identity(number), timezone.localdate() - timedelta(days=age), "By post"])
    rows.append(["R-9", "", "", "", "", "Unreadable letter"])
    page.open("/erasures/")
    page.get_by_role("link", name="Add a list").click()
    check_looks(page, "requests-add")
    file = {"name": "may.xlsx", "mimeType": "application/octet-stream", "buffer": workbook(rows)}
    page.get_by_label("A CSV or .xlsx file").set_input_files(file)
    page.get_by_role("button", name="Read the list").click()
    expect(page.get_by_text("Row 5: It has no name")).to_be_visible()
    check_looks(page, "requests-read")
    page.get_by_role("button", name="Open 3 requests").click()
    expect(page.get_by_text("Requests opened: 3")).to_be_visible()

    # It appears by itself, once the searches are done.
    page.get_by_role("link", name="Start with the first").click()
    for _ in range(3):
        page.get_by_role("button", name="It is theirs: delete it").click()
        expect(page.locator("#total")).to_contain_text("Deletes 1 whole store")
        settle(page)
        page.get_by_role("link", name="Next request").click()
    expect(page.get_by_text("Deletes 3 whole stores")).to_be_visible()
    check_looks(page, "requests-together")
    page.get_by_role("link", name="Privacy").click()
    check_looks(page, "requests-register")
    page.get_by_role("link", name="Approve together").click()
    page.get_by_role("button", name="Erase and verify").click()

    page.get_by_role("link", name="R-2").click()
    expect(page.get_by_role("heading", name="Erasure receipt")).to_be_visible()
    assert still_there(workspace, 5) == {"R-3", "R-4"}
