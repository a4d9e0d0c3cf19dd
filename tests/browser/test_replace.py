"""Fixing an old price everywhere, and taking that back."""

from playwright.sync_api import expect

from tests.browser.looks import check_looks
from tests.support import contents, synced


def test_an_old_price_is_fixed_in_one_go_and_undone(workspace, store, other, page):
    for number in range(8):
        other.put(f"/customers/{number}.md", f"# Customer {number}\n- The Basic plan costs €49 a month.\n")
    other.put("/history.md", "At launch, Basic cost €49 and Pro €149.\n")
    other.put("/prices.csv", "plan,price\nBasic,€49\n")
    other.put("/pro.md", "The Pro plan costs €490 a year.\n")
    before = contents(workspace, store)
    synced()
    page.open("/search/")
    page.keyboard.type("€49 OR launch")
    expect(page.get_by_text("11 memories")).to_be_visible()
    check_looks(page, "search-or")
    page.get_by_role("link", name="Replace text").click()
    expect(page.get_by_label("Find")).to_have_value("€49")
    page.get_by_label("Replace with").fill("€59,50")
    check_looks(page, "replace-form")
    page.get_by_role("button", name="Preview").click()

    expect(page.get_by_text("8 times")).to_be_visible()
    expect(page.get_by_role("checkbox", name="The Pro plan")).not_to_be_checked()
    page.get_by_role("checkbox", name="At launch").uncheck()
    expect(page.get_by_role("button", name="Replace in 8 memories")).to_be_visible()
    check_looks(page, "replace-preview")
    page.get_by_role("button", name="Replace in").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    check_looks(page, "replace-result")
    after = contents(workspace, store)
    assert sum("€59,50 a month" in text for text in after.values()) == 8
    assert (after["/history.md"], after["/prices.csv"]) == (before["/history.md"], before["/prices.csv"])

    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Undo in 8 memories").click()
    expect(page.get_by_text("Finished.")).to_be_visible()
    assert contents(workspace, store) == before
