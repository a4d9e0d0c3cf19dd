from playwright.sync_api import expect

from console import worker
from console.models import Rule
from tests.alerts import listeners
from tests.browser.looks import check_looks
from tests.support import synced


def test_a_rule_is_tried_and_saved_and_its_findings_are_dismissed_together(sample, page):
    store = sample.create_store("Planning")["id"]
    sample.create_memory(store, "/plans.md", "Falcon starts in May, and Osprey in June.")
    synced()
    worker.once(worker.Phase.ANALYSE)
    page.open("/findings/")
    check_looks(page, "findings")
    page.get_by_role("link", name="Rules").click()
    page.get_by_role("link", name="Add a rule").click()
    expect(page.get_by_label("Words or phrases")).to_be_hidden()
    page.get_by_label("Kind").select_option("custom")
    page.get_by_label("Words or phrases").fill("Falcon\nOsprey")
    page.get_by_label("Store name").fill("Plan*")
    page.get_by_label("Sample text").fill("A falcon, but no falconry.")
    page.get_by_role("button", name="Show the hits").click()
    expect(page.locator("#trial .hit")).to_have_text(["falcon", "Falcon", "Osprey"])
    check_looks(page, "rule")
    assert not Rule.objects.exists()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row").last).to_contain_text("Stores named Plan*")
    check_looks(page, "rules")

    worker.once(worker.Phase.ANALYSE)
    page.open("/findings/?kind=custom")
    for box in page.get_by_role("checkbox", name="Tick finding").all():
        box.check()
    page.get_by_role("button", name="Dismiss them").click()
    expect(page.get_by_role("main")).to_contain_text("Dismissed 2 of 2")


def test_an_alert_leads_to_its_findings_and_the_test_button_works(sample, page, settings):
    worker.once(worker.Phase.ANALYSE, worker.Phase.TIDY)
    page.open("/stores/")
    page.get_by_role("navigation", name="Sections").get_by_role("link", name="Alerts").click()
    expect(page.get_by_role("link", name="new findings need attention").first).to_have_attribute(
        "href", "/findings/"
    )
    check_looks(page, "alerts")
    page.get_by_role("button", name="Mark all as seen").click()
    expect(page.get_by_role("navigation", name="Sections")).not_to_contain_text("Alerts")
    with listeners.webhook() as hook:
        settings.CONSOLE_NOTIFY_URLS = hook.url
        page.get_by_role("link", name="Settings").click()
        page.get_by_role("button", name="Send a test alert").click()
        expect(page.get_by_role("main")).to_contain_text("Destination 1 took the test alert")
        check_looks(page, "alert-settings")
    assert "This is a test" in hook.messages[-1]
