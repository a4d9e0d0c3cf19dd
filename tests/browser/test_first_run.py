import re

from playwright.sync_api import expect

from console.sandbox import Sandbox, sample
from tests import processes
from tests.browser.looks import settle
from tests.support import PASSWORD, files_holding


def test_from_an_empty_folder_to_a_redacted_current_version(tab, tmp_path):
    with processes.serving(tmp_path) as serve:
        link = re.search(r"http\S+", serve.stdout.readline())[0]
        tab.goto(link)
        tab.get_by_label("Username").fill("ada")
        tab.get_by_label("Password", exact=True).fill(PASSWORD)
        tab.get_by_label("Password confirmation").fill(PASSWORD)
        tab.get_by_role("button", name="Create account").click()
        expect(tab.get_by_role("link", name="Sandbox")).to_have_attribute("href", "/connect/")

        tab.get_by_role("table").get_by_role("link", name=sample.RUNBOOKS_STORE).click()
        expect(tab.get_by_role("heading", name=sample.RUNBOOKS_STORE)).to_be_visible()
        while tab.get_by_text("still being read").count():
            tab.reload()
        folders = tab.get_by_role("complementary", name="Folders")
        folders.get_by_text("deploy").click()
        folders.get_by_role("link", name="release.md").click()
        store_id, memory_id = re.search(r"stores/(\w+)/memories/(\w+)", tab.url).groups()
        agent = Sandbox(tmp_path / "data" / "sandbox.sqlite3").workspace
        original = agent.memory(store_id, memory_id)["content"]

        tab.get_by_role("link", name="Edit", exact=True).click()
        tab.get_by_label("Text").fill(f"{original}Tell the on-call engineer first.\n")
        agent.update_memory(store_id, memory_id, content=f"Last checked on Monday.\n{original}")
        settle(tab)
        tab.keyboard.press("Control+s")
        expect(tab.get_by_role("alert")).to_contain_text("changed while you were editing")
        expect(tab.get_by_label("Text")).to_have_value(re.compile("Tell the on-call"))
        tab.get_by_role("button", name="Merge both changes").click()
        expect(tab.get_by_text("Saved as a new version")).to_be_visible()
        merged = f"Last checked on Monday.\n{original}Tell the on-call engineer first.\n"
        assert agent.memory(store_id, memory_id)["content"] == merged
        timeline = tab.get_by_role("complementary", name="Timeline")
        expect(timeline.get_by_role("listitem").first).to_contain_text("ada, in this console")

        before = len(agent.versions(store_id, memory_id)) - 2
        timeline.get_by_text("Compare").click()
        tab.get_by_label("From version").fill(str(before))
        tab.get_by_role("button", name="Show changes").click()
        tab.get_by_role("link", name="Side by side").click()
        expect(tab.locator(".diff .pair .added")).to_have_count(2)

        timeline.get_by_role("link", name=re.compile(f"^{before} · ")).click()
        tab.get_by_role("link", name=f"Roll back to version {before}").click()
        tab.get_by_role("button", name="Roll back").click()
        expect(tab.get_by_text("Rolled back.")).to_be_visible()
        assert agent.memory(store_id, memory_id)["content"] == original

        timeline.get_by_role("link", name="Redact version").first.click()
        tab.get_by_role("button", name="Continue").click()
        expect(tab.get_by_role("alert")).to_contain_text("unchanged")
        tab.get_by_label("Text").fill(original.replace(sample.LEAKED_KEY, "(in the vault)"))
        tab.get_by_role("button", name="Continue").click()
        tab.get_by_label("Reference").fill("SEC-7")
        tab.get_by_role("button", name="Redact").click()
        expect(tab.get_by_text(re.compile(r"Redacted \d+ versions"))).to_be_visible()
        expect(timeline).to_contain_text("SEC-7")
        assert "(in the vault)" in agent.memory(store_id, memory_id)["content"]
        assert not [v for v in agent.versions(store_id) if sample.LEAKED_KEY in (v["content"] or "")]
        assert sample.LEAKED_KEY not in tab.evaluate(
            "JSON.stringify([{...localStorage}, {...sessionStorage}])"
        )
        agent.db.close()

        settle(tab)
        tab.close()
        tab.context.clear_cookies()
        assert tab.request.get(link).status == 404
    assert serve.returncode == 0
    assert processes.run(tmp_path, "worker", "--once", "--sandbox").returncode == 0
    assert files_holding(sample.LEAKED_KEY, tmp_path) == []
    assert (tmp_path / "serve.log").read_text() == ""
