"""Everything that commit 8243283 stored is whole after an upgrade. Each test has a store of its own."""

import json
import re

import pytest

from console.sandbox import Sandbox
from tests import processes
from tests.released.visitor import Visitor, path_of, text_of

PLAN_ENDED = r"Finished|Incomplete|Cancelled"
ERASURE_ENDED = r"Erasure receipt"


@pytest.fixture
def contents(box, expected):
    def contents(store):
        memories = box.workspace.memories(expected["stores"][store])
        return {memory["path"]: memory["content"] for memory in memories}

    return contents


@pytest.fixture
def history(box, expected):
    """The text of each of a store's versions, which is None once redacted."""
    return lambda store: [version["content"] for version in box.workspace.versions(expected["stores"][store])]


def apply(visitor, plan):
    visitor.submit(plan, do="apply")
    assert "Finished" in visitor.wait_for(plan, PLAN_ENDED)


def receipt_of(visitor, erasure):
    visitor.wait_for(erasure, ERASURE_ENDED)
    return visitor.get(f"{erasure}receipt.json").json()


def revealed_values(visitor, state):
    listing = visitor.get(f"/findings/?state={state}").text
    pages = set(re.findall(r"/findings/\w{32}/", listing))
    revealed = " ".join(visitor.post(page, do="reveal").text for page in pages)
    return set(re.findall(r"[\w.]+@fjordmail\.no", revealed))


def test_the_sandboxes_own_file_opens_with_every_version(saved, expected, tmp_path):
    saved.restore_sandbox(tmp_path / "sandbox.sqlite3")
    with Sandbox(tmp_path / "sandbox.sqlite3") as box:
        versions = {store["id"]: box.workspace.versions(store["id"]) for store in box.workspace.stores()}
        assert versions == expected["versions"]
        assert [session["title"] for session in box.workspace.sessions()] == ["Ticket 7"]


@pytest.mark.parametrize(("name", "pages_allowed"), [("vera", 1), ("edith", 2), ("conrad", 3), ("ada", 4)])
def test_users_keep_their_passwords_and_roles(url, expected, name, pages_allowed):
    visitor = Visitor(url, name)
    pages = ["/stores/", expected["pages"]["trash"], "/audit/", "/users/"]
    statuses = [visitor.request("GET", page, allow_redirects=False).status_code for page in pages]
    assert statuses == [200] * pages_allowed + [403] * (4 - pages_allowed)


def test_the_audit_log_keeps_every_row(conrad, expected):
    rows = [json.loads(line) for line in conrad.get("/audit/export/?format=jsonl").text.splitlines()]
    for old in expected["audit"]:
        kept = dict(old)
        # A value's keyed hash is the one thing that an upgrade takes out.
        if old["target"] in expected["digests"].values():
            kept["target"] = ""
        assert any(kept.items() <= row.items() for row in rows), old
    assert not any(digest in json.dumps(rows) for digest in expected["digests"].values())
    assert "PRIV-1" in conrad.read(f"/audit/?store={expected['stores']['erased']}")


def test_a_receipt_prints_and_its_json_is_unchanged(conrad, expected):
    erasure = expected["pages"]["erased"]
    assert receipt_of(conrad, erasure) == expected["receipt"]
    page = conrad.read(erasure)
    for words in ("PRIV-1", "Complete", "conrad", "Print", *expected["receipt"]["ids"]["versions_redacted"]):
        assert words in page
    assert "PRIV-1" in conrad.read("/erasures/")


def test_an_erasure_at_its_preview_waits_and_can_be_approved(conrad, expected, history):
    erasure = expected["pages"]["previewed"]
    assert "/order.md" in conrad.read(erasure)
    assert history("previewed") == ["Bruno Keller wants a refund.\n"]

    conrad.submit(erasure, do="erase")

    assert receipt_of(conrad, erasure)["status"] == "complete"
    assert history("previewed") == ["[erased] wants a refund.\n", None]


def test_an_interrupted_erasure_finishes_by_itself(conrad, expected, contents, history):
    receipt = receipt_of(conrad, expected["pages"]["erasing"])
    assert receipt["status"] == "complete"
    assert len(receipt["ids"]["versions_redacted"]) == 12
    assert contents("erasing") == {f"/{number}.md": f"Note {number} on [erased].\n" for number in range(12)}
    assert history("erasing").count(None) == 12
    assert len(history("erasing")) == 24


def test_an_interrupted_plan_finishes_by_itself_and_repeats_no_write(edith, expected, contents, history):
    assert "Finished" in edith.wait_for(expected["pages"]["importing"], PLAN_ENDED)
    assert contents("importing") == expected["texts"]["importing"]
    assert len(history("importing")) == 30


def test_the_trash_gives_back_text_that_the_api_no_longer_has(edith, expected, contents, history):
    assert history("trash") == [None, None]
    apply(edith, path_of(edith.post(f"{expected['pages']['trash']}undo/")))
    assert contents("trash") == expected["texts"]["trash"]


def test_a_previewed_import_can_be_applied(edith, expected, contents):
    assert contents("import") == {"/hours.md": "Open from ten.\n"}
    apply(edith, expected["pages"]["import"])
    assert contents("import") == expected["texts"]["import"]


def test_a_previewed_undo_of_a_session_can_be_applied(edith, expected, contents):
    assert "/planted.md" in contents("undo_session")
    apply(edith, expected["pages"]["undo_session"])
    assert contents("undo_session") == {"/rules.md": "Check the order.\n\nBe brief and kind.\n"}


def test_a_previewed_restore_can_be_applied(edith, expected, contents):
    assert "/new.md" in contents("restore")
    apply(edith, expected["pages"]["restore"])
    assert contents("restore") == {"/prices.md": "Tea costs 3.\n", "/sizes.md": "Small and large.\n"}


def test_an_accepted_change_stays_out_of_the_inbox(edith, expected):
    inbox = edith.read(f"/review/?store={expected['stores']['review']}")
    assert "/waiting.md" in inbox
    assert "/accepted.md" not in inbox


def test_a_dismissal_and_a_flag_hold_even_for_new_text(conrad, box, folder, environment, expected):
    values = expected["values"]
    store = expected["stores"]["contacts"]
    box.workspace.create_memory(store, "/again.md", f"Ask {values['dismissed']} or new@fjordmail.no\n")

    scanned = processes.run(folder, "scan", "--store", store, settings=environment)

    assert scanned.returncode == 0, scanned.stderr
    assert revealed_values(conrad, "dismissed") == {values["dismissed"]}
    assert revealed_values(conrad, "flagged") == {values["flagged"]}
    assert revealed_values(conrad, "") - {values["flagged"]} == {values["revealed"], "new@fjordmail.no"}


def test_a_symbol_is_found_in_text_that_was_copied_before(edith, expected, contents):
    paths = [path for path, text in contents("contacts").items() if expected["values"]["flagged"] in text]
    found = text_of(edith.post("/search/", q="@", store=expected["stores"]["contacts"]))
    assert paths
    assert all(path in found for path in paths)
