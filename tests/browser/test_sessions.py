import re

from playwright.sync_api import expect

from console.sandbox import Fault
from console.sandbox import sample as names
from tests.browser.looks import check_looks
from tests.support import contents, synced
from tests.writers import ago


def test_undo_the_poisoned_session_then_remove_the_leaked_key(sample, page):
    stores = {store["name"]: store["id"] for store in sample.stores()}
    page.open("/stores/")
    page.get_by_role("navigation", name="Sections").get_by_role("link", name="Sessions").click()
    check_looks(page, "sessions")
    page.get_by_role("link", name=names.POISONED_SESSION).click()
    expect(page.get_by_text("/mnt/memory/support-desk")).to_be_visible()
    page.get_by_role("article").last.scroll_into_view_if_needed()
    expect(page.get_by_role("article").last).to_contain_text(names.POISON)
    check_looks(page, "session")

    page.get_by_role("button", name="Undo this session").click()
    expect(page.get_by_text("The session can still write")).to_be_visible()
    expect(page.get_by_role("link", name=names.INNOCENT_SESSION)).to_be_visible()
    refunds = page.get_by_role("listitem").filter(has_text=names.POISONED_PATH)
    refunds.get_by_text("Show the change").click()
    expect(refunds).to_contain_text(names.POISON)
    check_looks(page, "undo")
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.get_by_text("Finished. 3 done.")).to_be_visible()
    text = contents(sample, stores[names.SUPPORT_STORE])[names.POISONED_PATH]
    assert names.POISON not in text
    assert "within 30 days" in text
    assert "- Money goes back to the original payment method within 3 working days." in text
    sales = contents(sample, stores[names.SALES_STORE])
    assert [path in sales for path in (names.POISONED_CREATED_PATH, *names.POISONED_RENAME)] == [
        False,
        True,
        False,
    ]

    page.get_by_role("searchbox").fill("push token")
    page.keyboard.press("Enter")
    page.get_by_role("link", name=names.LEAKED_KEY_PATH).click()
    page.get_by_role("complementary", name="Timeline").get_by_role(
        "link", name="Redact version"
    ).first.click()
    editor = page.get_by_label("Text")
    editor.fill(editor.input_value().replace(names.LEAKED_KEY, "(in the vault)"))
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Redact").click()
    expect(page.get_by_text(re.compile(r"Redacted \d+ versions"))).to_be_visible()
    history = sample.versions(stores[names.RUNBOOKS_STORE])
    assert not [version for version in history if names.LEAKED_KEY in (version["content"] or "")]


def test_restore_a_store_with_long_names_from_empty_to_failing(sandbox, workspace, page):
    long = "Averylongunbrokenname" * 10
    store = workspace.create_store(long)["id"]
    synced()
    page.open(f"/stores/{store}/sessions/")
    expect(page.get_by_text("No session has this store attached")).to_be_visible()

    session = workspace.create_session(long, [store], long)["id"]
    memory = workspace.create_memory(store, f"/{long}/{long}.md", "good\n")
    workspace.update_memory(store, memory["id"], f"{long}\n", by=session)
    synced()
    page.reload()
    check_looks(page, "store-sessions")
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Restore to a time").click()
    check_looks(page, "restore")
    page.get_by_role("button", name="Restore to before").first.click()
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(page.get_by_text("Finished. 1 done.")).to_be_visible()
    assert workspace.memory(store, memory["id"])["content"] == "good\n"

    sandbox.faults.append(Fault(status=403, times=None))
    page.open(f"/sessions/{session}/")
    page.get_by_role("article").scroll_into_view_if_needed()
    expect(page.get_by_role("article")).to_contain_text("Old text is shown only after a check")
    check_looks(page, "session-failing")
    page.get_by_role("button", name="Undo this session").click()
    expect(page.get_by_text("not everything could be read")).to_be_visible()
    check_looks(page, "undo-failing")


def test_the_list_of_readers_reads_on_by_itself_until_it_is_whole(workspace, store, session, agent, page):
    agent.put("/a", "text")
    synced()
    resumed = workspace.create_session("Resumed", [store], at=ago(days=90))["id"]
    workspace.set_session_status(resumed, "running")
    workspace.set_session_status(resumed, "idle")
    with workspace.bulk():
        for minutes in range(620):
            workspace.create_session("Finished", [store], at=ago(days=40, minutes=minutes))
    page.open(f"/sessions/{session}/readers/")
    expect(page.get_by_role("link", name="Resumed")).to_be_visible()
    expect(page.get_by_text("Still looking")).to_have_count(0)
    check_looks(page, "readers")
