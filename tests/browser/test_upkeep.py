from playwright.sync_api import expect

from console.models import Store
from console.sandbox import sample as names
from tests.browser.looks import check_looks
from tests.cleanup.helpers import prose, write
from tests.support import contents


def click(page, role, name):
    page.get_by_role(role, name=name).first.click()


def test_find_the_nearly_full_store_prune_its_duplicates_and_undo_that(sample, page):
    store = Store.objects.get(name=names.SCRATCHPAD_STORE).id
    before = contents(sample, store)
    page.open("/stores/")
    click(page, "link", "Needs attention")
    expect(page.get_by_role("row").nth(1)).to_contain_text("May be full")
    click(page, "link", names.SCRATCHPAD_STORE)
    expect(page.get_by_text("300 exact duplicates")).to_be_visible()
    click(page, "button", "Prune duplicates")
    click(page, "button", "Delete 300 memories")
    expect(page.get_by_text("Finished. 300 done")).to_be_visible(timeout=180_000)
    assert sorted(contents(sample, store).values()) == sorted(set(before.values()))

    click(page, "link", "See the store's health")
    expect(page.get_by_text("No exact duplicates")).to_be_visible()
    click(page, "link", "Deleted 300 memories")
    click(page, "button", "Undo")
    click(page, "button", "Bring back 300 memories")
    expect(page.get_by_text("Finished. 300 done")).to_be_visible(timeout=180_000)
    assert contents(sample, store) == before


def test_the_pages_look_right_when_empty_full_and_failing(page, workspace, settings):
    settings.CONSOLE_STORE_CAPACITY = 4
    store, folder = workspace.create_store("N" * 255)["id"], "/" + "long" * 40
    write(workspace, store)
    page.open(f"/stores/{store}/health/")
    expect(page.get_by_text("No exact duplicates")).to_be_visible()
    check_looks(page, "health-empty")
    copies = [(f"{folder}/{start}-{age}.md", prose(start), age) for start, age in ((0, 1), (0, 9), (3, 100))]
    write(workspace, store, *copies, ("/<img src=x>.md", "x" * 90_000, 2))
    page.open("/stores/health/")
    check_looks(page, "attention")
    click(page, "link", "NNN")
    check_looks(page, "health-full")
    click(page, "link", "Look for near duplicates")
    page.get_by_text("Show the difference").click()
    expect(page.locator(".diff")).to_be_visible()
    check_looks(page, "duplicates")

    page.open(f"/stores/{store}/prune/")
    page.get_by_label("Move them").check()
    page.get_by_label("Folder to move to").fill("/archive")
    click(page, "button", "Preview")
    expect(page.get_by_role("alert")).to_contain_text("Choose which memories")
    check_looks(page, "prune-refused")
    page.get_by_label("Duplicates").select_option("near")
    click(page, "button", "Preview")
    click(page, "button", "Move 2 memories")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    check_looks(page, "move-result")


def test_a_short_path_among_near_duplicates_is_large_enough_to_tap(page, workspace, store):
    write(workspace, store, ("/a.md", prose(0), 9), ("/b.md", prose(3), 1))
    page.open(f"/stores/{store}/duplicates/?near=on")
    expect(page.get_by_text("Show the difference")).to_be_visible()
    check_looks(page, "duplicates-short")
