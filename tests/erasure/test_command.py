import hashlib
import json
import re

import pytest

from console.mirror import scrub
from console.models import Erasure
from console.sandbox import Fault
from tests.erasure.people import EMAIL, NAME, TERMS, erase, spread, traces
from tests.support import command, contents, files_holding, history_of, synced, write_versions, writes


def test_without_apply_it_only_previews_and_keeps_no_term(sandbox, workspace):
    spread(workspace)
    ran = command("erase", "--reference", "PRIV-1", "--json", stdin=f"{TERMS}Unseen Person")
    assert (ran.code, writes(sandbox)) == (0, [])
    assert json.loads(ran.out)["counts"]["matches"] == 6
    assert files_holding("Unseen Person") == []


def test_it_erases_every_match_and_nothing_else(workspace):
    found = spread(workspace)
    receipt = erase("--delete-archived")
    assert (receipt["status"], traces(workspace)) == ("complete", [])
    assert contents(workspace, found.desk) == {
        "/a.md": "hello\r\nAsk [erased] first.\r\n",
        "/b.md": "nothing now",
        "/people/[erased].md": "likes tea",
        "/d.md": "Joann Lerouxel and joann@example.com",
    }
    assert history_of(workspace, found.mention) == ["hello\r\n", None, "hello\r\nAsk [erased] first.\r\n"]
    assert [v["path"] for v in workspace.versions(found.old)] == ["/t.md", None]
    desk = workspace.store(found.desk)
    assert (desk["description"], desk["metadata"]) == (
        "Includes [erased]",
        {"vip": "[erased]", "team": "red"},
    )
    assert (
        receipt["counts"].items()
        >= {"versions_redacted": 5, "memories_renamed": 1, "memories_deleted": 1}.items()
    )
    assert receipt["not_reached"]["sessions"]["wrote"] == [found.session]
    assert receipt["statement"].startswith("No listed term remains as of 20")


def test_the_receipt_holds_no_term_path_or_hash(workspace):
    found = spread(workspace)
    printed = json.dumps(erase()).lower()
    hashes = [hashlib.sha256(text.encode()).hexdigest() for text in (NAME, EMAIL, found.named["path"])]
    secrets = ["leroux", "example.com", ".md", found.mention["content_sha256"], *hashes]
    assert [secret for secret in secrets if secret in printed] == []
    # As a whole word, since an id can spell it by chance.
    assert not re.search(r"\bdesk\b", printed)


def test_an_archived_memory_is_left_and_reported_unless_deleting_is_allowed(workspace):
    found = spread(workspace)
    receipt = erase()
    assert receipt["status"] == "incomplete"
    assert [(item["memory_id"], "archived" in item["reason"]) for item in receipt["remaining"]] == [
        (found.archived["id"], True)
    ]
    assert traces(workspace) == [found.archived["memory_version_id"]]


def test_delete_named_deletes_and_redacts_every_version(workspace, store):
    memory, _ = write_versions(workspace, store, "/draft.md", "likes tea")
    workspace.update_memory(store, memory["id"], path="/Ann Leroux/notes.md")
    own = workspace.create_store(f"Customer {NAME}")["id"]
    workspace.create_memory(own, "/a.md", NAME)
    receipt = erase("--delete-named")
    assert (receipt["status"], receipt["ids"]["stores_deleted"]) == ("complete", [own])
    assert [version["path"] for version in workspace.versions(store)] == [None] * 3


def test_renaming_finds_a_free_valid_path(workspace, store):
    for path in ("/ann-leroux.md", "/Ann Leroux.md", "/ann/leroux.md", "/[erased]", "/AnnLeroux/x.md"):
        workspace.create_memory(store, path, "x")
    own = workspace.create_store(NAME)["id"]
    receipt = erase()
    assert (receipt["status"], len(contents(workspace, store)), traces(workspace)) == ("complete", 5, [])
    assert receipt["ids"]["stores_renamed"] == [own]


def test_a_full_memory_gets_a_shorter_replacement(workspace, store):
    workspace.create_memory(store, "/a.md", "Zed " + "x" * 102_396)
    assert erase(terms="Zed")["status"] == "complete"
    assert contents(workspace, store)["/a.md"][:5] == "[x] x"


def test_scope_leaves_other_stores_alone(workspace):
    found = spread(workspace)
    receipt = erase("--store", found.desk)
    assert (receipt["status"], receipt["scope"]) == (
        "complete",
        {"all_stores": False, "store_ids": [found.desk]},
    )
    assert traces(workspace) == [found.archived["memory_version_id"]]


def test_an_agents_write_is_kept_and_its_version_redacted(sandbox, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", NAME)

    def write():
        workspace.update_memory(store, memory["id"], content=f"{NAME}\nordered tea")

    sandbox.faults.append(Fault("POST", hook=write))
    assert erase()["status"] == "complete"
    assert history_of(workspace, memory) == [None, None, "[erased]\nordered tea"]


def test_matches_that_appear_during_the_run_are_erased_too(sandbox, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", NAME)
    synced()

    def write():
        workspace.create_memory(store, "/new.md", EMAIL)
        workspace.update_memory(store, memory["id"], content=f"{NAME} again")

    sandbox.faults.append(Fault("GET", "/memories$", hook=write))
    assert (erase()["status"], traces(workspace)) == ("complete", [])


def test_an_agent_that_keeps_writing_ends_it_incomplete(sandbox, workspace, store):
    workspace.create_memory(store, "/a.md", NAME)
    paths = (f"/{number}.md" for number in range(99))
    sandbox.faults.append(
        Fault("POST", "/redact$", times=None, hook=lambda: workspace.create_memory(store, next(paths), NAME))
    )
    receipt = erase()
    assert (receipt["status"], receipt["counts"]["memories_cleaned"], len(receipt["remaining"])) == (
        "incomplete",
        3,
        1,
    )


@pytest.mark.parametrize(("lag", "status"), [(0.3, "complete"), (60, "incomplete")])
def test_its_own_deleted_version_is_waited_for(sandbox, workspace, store, lag, status):
    workspace.create_memory(store, "/ann-leroux.md", "x")
    synced()
    sandbox.quirks.listing_lag = lag
    assert erase("--delete-named")["status"] == status
    assert bool(traces(workspace)) == (status == "incomplete")


def test_a_path_that_the_api_will_not_redact_is_reported(sandbox, workspace, store):
    workspace.create_memory(store, "/ann-leroux.md", "x")
    sandbox.quirks.deleted_versions_redactable = False
    (remaining,) = erase("--delete-named")["remaining"]
    assert "path remains" in remaining["reason"]
    assert remaining["version_ids"] == traces(workspace)


def test_an_unfinished_local_purge_makes_it_incomplete(workspace, store, monkeypatch):
    workspace.create_memory(store, "/a.md", NAME)
    monkeypatch.setattr(scrub.files, "rewrite", lambda: False)
    receipt = erase()
    assert (receipt["status"], receipt["local_purge_finished"]) == ("incomplete", False)


@pytest.mark.parametrize(
    ("reference", "terms", "cause"),
    [
        ("R-1", "", "at least one term"),
        ("R-1", "Ann Leroux\n\na", "Line 3"),
        ("R-1", "erased", "Line 1"),
        ("For ann leroux", TERMS, "reference holds"),
        (" ", TERMS, "Give a reference"),
    ],
)
def test_bad_terms_and_references_are_refused(sandbox, reference, terms, cause):
    ran = command("erase", "--reference", reference, "--apply", stdin=terms)
    assert (ran.code, cause in ran.err, Erasure.objects.count()) == (2, True, 0)


def test_terms_saved_on_windows_work(workspace):
    spread(workspace)
    assert erase("--delete-archived", terms=f"\ufeff {NAME}\u00a0\r\n\r\n{EMAIL}\r\n")["counts"]["terms"] == 2
    assert traces(workspace) == []


def test_a_named_memorys_version_without_a_term_must_be_redacted_too(sandbox, workspace, store):
    memory, ids = write_versions(workspace, store, "/draft.md", "diagnosis")
    workspace.update_memory(store, memory["id"], path="/ann-leroux.md")
    sandbox.faults.append(Fault("POST", f"{ids[0]}/redact", status=500, times=None))
    assert [item["version_ids"] for item in erase("--delete-named")["remaining"]] == [ids]


def test_a_later_round_sees_a_write_that_is_not_listed_yet(sandbox, workspace, store):
    workspace.create_memory(store, "/a.md", NAME)
    synced()

    def write_unlisted():
        sandbox.quirks.listing_lag = 1
        workspace.create_memory(store, "/unlisted.md", NAME)

    sandbox.faults.append(
        Fault("POST", "/redact$", hook=lambda: workspace.create_memory(store, "/b.md", NAME))
    )
    sandbox.faults.append(Fault("POST", "/redact$", skip=1, hook=write_unlisted))
    assert (erase()["status"], traces(workspace)) == ("complete", [])


def test_deleting_the_only_store_in_scope_is_complete(workspace, store):
    own = workspace.create_store(NAME)["id"]
    assert erase("--store", own, "--delete-named")["status"] == "complete"


def test_the_most_terms_allowed_work_together(workspace, store):
    workspace.create_memory(store, "/a.md", "ring 020 7946 0199 or Person Number99")
    terms = [f"+44 20 7946 0{100 + number}" for number in range(100)] + [
        f"Person Number{n}" for n in range(100)
    ]
    assert erase(terms="\n".join(terms))["status"] == "complete"
    assert contents(workspace, store) == {"/a.md": "ring [erased] or [erased]"}
