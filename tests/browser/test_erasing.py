import csv
import io
import zipfile

from playwright.sync_api import expect

from console.sandbox import sample as names
from tests.browser.looks import check_looks
from tests.erasure.people import traces

TERMS = f"{names.PERSON_NAME}\n{names.PERSON_EMAIL}\n{names.PERSON_PHONE}"


def to_the_preview(page):
    page.get_by_label("Reference").fill("PRIV-131")
    page.get_by_role("textbox", name="Terms").fill(TERMS)
    page.get_by_role("button", name="Find matches").click()
    expect(page.get_by_role("heading", name="Check what will be erased")).to_be_visible()


def test_erase_text_everywhere_and_print_the_receipt(sample, page):
    page.open("/stores/")
    page.get_by_role("link", name="Privacy").click()
    check_looks(page, "erasures-empty")
    page.get_by_role("link", name="New request").click()
    check_looks(page, "erasure-kinds")
    page.get_by_role("link", name="A secret or other text").click()
    check_looks(page, "erasure-terms")
    to_the_preview(page)
    check_looks(page, "erasure-preview")
    while (undecided := page.locator(".undecided").count()) > 0:
        # Not `check`, which would look for the radio again after its card has been replaced.
        page.locator(".undecided").first.get_by_role("radio").first.click()
        expect(page.locator(".undecided")).to_have_count(undecided - 1)
    expect(page.locator("#stats")).to_contain_text("0 need your decision")
    expect(page.locator("#total")).to_contain_text("deletes 1 whole store")
    page.get_by_role("button", name="Erase and verify").click()
    expect(page.get_by_text("No listed term remains as of")).to_be_visible()
    assert traces(sample, TERMS) == []
    check_looks(page, "erasure-receipt")
    page.evaluate("() => { window.print = () => { window.printed = true } }")
    page.get_by_role("button", name="Print").click()
    assert page.evaluate("window.printed")
    page.emulate_media(media="print")
    expect(page.get_by_role("button", name="Check again")).to_be_hidden()
    assert "keller" not in page.content().lower()


def test_download_what_the_workspace_holds_about_one_person(sample, page):
    page.open("/stores/")
    page.keyboard.press("/")
    page.keyboard.type(f"{names.PERSON_NAME}\n")
    expect(page.get_by_text("Earlier version").first).to_be_visible()
    check_looks(page, "search")
    page.get_by_role("button", name="Erase or download").click()
    expect(page.get_by_role("textbox", name="Terms")).to_have_value(names.PERSON_NAME)
    to_the_preview(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the matches").click()
    assert "keller" not in download.value.suggested_filename.lower()
    table = zipfile.ZipFile(download.value.path()).read("matches.csv").decode("utf-8-sig")
    places = {
        names.PERSON_PATH,
        names.PERSON_HISTORY_PATH,
        names.PERSON_DELETED_PATH,
        names.PERSON_ARCHIVED_PATH,
    }
    assert places <= {row["path"] for row in csv.DictReader(io.StringIO(table))}
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("what you entered has been wiped")).to_be_visible()
    assert traces(sample, TERMS)
