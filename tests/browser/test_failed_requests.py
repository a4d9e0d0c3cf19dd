"""What a page shows when a part of it is slow, or could not be fetched."""

import pytest
from playwright.sync_api import expect

from tests.browser.looks import check_looks, settle, violations
from tests.erasure.roeder import REQUEST, plant
from tests.links.helpers import write
from tests.support import url_of


@pytest.fixture
def cut_off(page):
    """Call it to have the requests of htmx find the console down."""

    def answer(route):
        if "hx-request" in route.request.headers:
            route.abort()
        else:
            route.continue_()

    yield lambda: page.route("**/*", answer)
    # First, so that no error arrives after the expected ones are taken out.
    page.close()
    page.errors[:] = [error for error in page.errors if "ERR_FAILED" not in error and "htmx:" not in error]


def find_the_person(workspace, page):
    plant(workspace)
    page.open("/erasures/new/?type=erase")
    page.get_by_label("Reference").fill(REQUEST["reference"])
    page.get_by_label("Names").fill(REQUEST["names"])
    page.get_by_label("E-mail addresses").fill(REQUEST["emails"])
    page.get_by_label("Customer numbers").fill(REQUEST["ids"])
    page.get_by_role("button", name="Find this person").click()


def test_a_choice_that_was_not_saved_does_not_look_saved(workspace, page, cut_off):
    find_the_person(workspace, page)
    lead = page.get_by_label("tobi77@example.net")
    expect(lead).to_be_checked()
    settle(page)
    cut_off()

    lead.click()
    expect(lead).to_be_checked()
    expect(page.locator("#toast")).to_contain_text("Your last choice was not saved")

    choice = page.get_by_role("combobox").first
    saved = choice.input_value()
    choice.select_option(choice.locator("option:not([selected])").first.get_attribute("value"))
    expect(choice).to_have_value(saved)


def test_a_refused_identifier_is_explained_in_sight(workspace, page):
    find_the_person(workspace, page)
    page.get_by_label("Add a name").fill("t.roeder@")
    page.get_by_label("Add a name").evaluate("field => field.scrollIntoView()")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_in_viewport()


def test_a_failure_is_told_until_a_retry_succeeds_and_only_of_what_failed(workspace, store, page, cut_off):
    write(workspace, store)
    page.open(f"/stores/{store}/")
    tree = page.locator("#tree")
    expect(tree).to_contain_text("notes")
    settle(page)
    cut_off()
    page.get_by_placeholder("Filter paths").fill("ton")
    expect(page.locator("#toast")).to_contain_text("not answering")
    expect(tree).not_to_contain_text("could not be loaded")

    page.unroute("**/*")
    page.get_by_placeholder("Filter paths").fill("tone")
    expect(tree).to_contain_text("/notes/tone.md")
    assert page.locator("#toast").text_content() == ""


def test_the_results_of_an_earlier_search_do_not_pass_for_the_new_ones(workspace, store, page, cut_off):
    write(workspace, store)
    page.open("/search/")
    field = page.get_by_role("searchbox")
    field.fill("quince")
    expect(page.get_by_text("Nothing found")).to_be_visible()
    cut_off()
    field.fill("refund")
    warning = page.locator("#results").get_by_text("The search did not run")
    expect(warning).to_be_visible()
    with page.expect_event("requestfailed"):
        field.fill("refunds")
    check_looks(page, "search-failed")
    expect(warning).to_have_count(1)

    page.unroute("**/*")
    field.fill("refund")
    expect(page.get_by_text("/notes/tone.md")).to_be_visible()
    expect(warning).to_have_count(0)


def test_a_check_that_is_silent_when_all_is_well_says_that_it_failed(workspace, store, page, cut_off):
    made = write(workspace, store)
    cut_off()
    page.open(url_of(made["/notes/tone.md"]))
    expect(page.get_by_text("What links here could not be loaded")).to_be_visible()

    page.open(f"/stores/{store}/prune/")
    page.get_by_label("In the folder").fill("/notes")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Whether this breaks links could not be checked")).to_be_visible()
    expect(page.get_by_text("Looking for links")).to_have_count(0)
    check_looks(page, "prune-links-failed")


def test_a_count_that_fails_is_not_taken_for_the_search_failing(workspace, store, page, cut_off):
    write(workspace, store, {f"/{number}.md": f"quince {number}" for number in range(60)})
    page.open("/stores/")
    cut_off()
    page.get_by_role("searchbox", name="Search all stores").fill("quince")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The results could not be counted")).to_be_visible()


def test_the_results_stay_readable_while_a_slow_search_runs(workspace, store, page):
    write(workspace, store)
    page.open("/search/")
    page.get_by_role("searchbox").fill("refund")
    expect(page.get_by_text("/notes/tone.md")).to_be_visible()
    settle(page)
    page.route("**/search/", lambda route: None)
    page.get_by_role("searchbox").fill("tone")
    page.wait_for_selector("form.htmx-request")
    check_is_updating(page)


def test_a_slow_button_shows_that_it_was_pressed(workspace, store, page):
    write(workspace, store, {f"/{number}.md": f"quince {number}" for number in range(60)})
    page.open("/search/")
    page.get_by_role("searchbox").fill("quince")
    more = page.get_by_role("link", name="More results")
    expect(more).to_be_visible()
    settle(page)
    page.route(more.evaluate("link => link.href"), lambda route: None)
    more.click()
    page.wait_for_selector("a.htmx-request")
    check_is_updating(page)


def check_is_updating(page):
    page.evaluate("document.getAnimations().forEach((each) => each.finish())")
    assert violations(page) == []
    assert page.evaluate("getComputedStyle(document.body, '::before').content") == '"Updating…"'
