from playwright.sync_api import expect

from tests.browser.looks import check_looks
from tests.support import contents, synced
from tests.transfer.archives import fill, unzipped

LONG = "Überlang" * 25


def test_a_store_is_exported_and_a_folder_is_imported_with_its_paths(workspace, page, tmp_path):
    store = workspace.create_store(LONG)["id"]
    fill(workspace, store, {"/same.md": "same", "/differs.md": "old"})
    synced()
    page.open(f"/stores/{store}/")
    expect(page.get_by_text("Never exported")).to_be_visible()
    page.get_by_role("link", name="Export…").click()
    check_looks(page, "export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the ZIP").click()
    assert unzipped(download.value.path().read_bytes())["memories/same.md"] == b"same"

    page.open(f"/stores/{store}/import/")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose a ZIP")
    check_looks(page, "import")
    files = {
        "same.md": b"same",
        "differs.md": b"new",
        f"{LONG}/a&amp;.md": b"\xef\xbb\xbfa\r\n",
        "empty.md": b"",
    }
    for name, data in (
        files | {"photo.jpg": b"\xff" * 200_000, "latin.txt": b"\xe9", ".git/HEAD": b""}
    ).items():
        (file := tmp_path / "memories" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    page.get_by_label("Or a folder").set_input_files(tmp_path / "memories")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("listitem").filter(has_text="photo.jpg")).to_contain_text("larger than")
    page.get_by_role("listitem").filter(has_text="empty.md").get_by_role("checkbox").uncheck()
    expect(page.get_by_text("Create: 1.")).to_be_visible()
    check_looks(page, "import-preview")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("1 done")).to_be_visible()
    assert contents(workspace, store) == {
        "/same.md": "same",
        "/differs.md": "old",
        f"/{LONG}/a&amp;.md": "\ufeffa\r\n",
    }
    check_looks(page, "import-result")
    page.get_by_role("link", name="Open the store").click()
    expect(page.get_by_text("Unfinished: Import")).to_be_visible()
    page.get_by_role("link", name="Unfinished 1").click()
    check_looks(page, "unfinished")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_text("Nothing is unfinished")).to_be_visible()

    page.open(f"/stores/{store}/import/")
    export = {
        "name": "export.zip",
        "mimeType": "application/zip",
        "buffer": download.value.path().read_bytes(),
    }
    page.get_by_label("A ZIP or files").set_input_files(export)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("link", name="unchanged").click()
    expect(page.get_by_role("main").get_by_role("listitem")).to_have_text(["/differs.md", "/same.md"])


def test_stores_are_attached_and_then_dreamt_of_and_compared(workspace, store, page):
    workspace.create_store(LONG)
    fill(workspace, store, {"/a.md": "twice\n", f"/{LONG}.md": "twice\n"})
    workspace.create_session(title=LONG, stores=[store], agent_name="Helpdesk agent")
    workspace.create_agent("Chat only", toolset=False)
    synced()
    page.open(f"/sessions/new/?store={store}")
    page.get_by_role("combobox", name="Store").select_option(index=2)
    page.get_by_label("Title").press("Enter")
    page.get_by_role("group", name=LONG).get_by_label("Instructions").fill('Don\'t "guess" prices.')
    page.get_by_role("combobox", name="Agent").select_option(label="Chat only (cannot reach stores)")
    page.get_by_role("button", name="Start session").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot reach the stores")
    check_looks(page, "attach")
    page.get_by_role("button", name="Start anyway").click()
    expect(page.get_by_text("/mnt/memory/support-desk")).to_be_visible()
    page.get_by_role("button", name="Copy curl").click()
    expect(page.locator("#toast")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith("curl -sS http://127.0.0.1")
    check_looks(page, "attached")

    page.open("/dreams/")
    expect(page.get_by_text("No dreams here")).to_be_visible()
    page.get_by_role("link", name="Start a dream").click()
    page.get_by_role("combobox", name="Store").select_option(label="Support desk")
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Tick or clear all 2").click()
    check_looks(page, "dream-new")
    page.get_by_role("button", name="Start the dream").click()
    expect(page.get_by_text("Finished.")).to_be_visible()
    check_looks(page, "dream")
    page.get_by_role("link", name="Compare the two stores").click()
    page.get_by_text("Show the text").click()
    expect(page.get_by_text("twice")).to_be_visible()
    check_looks(page, "compare")
    page.open("/dreams/")
    check_looks(page, "dreams")
