import json

import pytest

from console import budget
from console.api.writer import Writer
from console.erasure import hooks
from console.mirror import scrub
from console.models import Erasure
from console.sandbox import Fault
from tests.erasure.roeder import AFTER, BEFORE, LIST, NAMESAKE, erase_people, store_ids
from tests.support import command, contents, files_holding, synced, writes


def test_what_is_surely_theirs_goes_and_the_rest_stays(workspace, stores):
    (receipt,) = erase_people("--delete-stores")

    assert store_ids(workspace) == {stores.namesake, stores.team}
    assert contents(workspace, stores.team) == AFTER
    assert contents(workspace, stores.namesake) == NAMESAKE
    assert workspace.store(stores.team)["metadata"] == {"owner": "[erased]"}
    history = {version["content"] for version in workspace.versions(stores.team)}
    assert history == {None, *AFTER.values()}
    assert not any("88231" in (version["path"] or "") for version in workspace.versions(stores.team))
    assert (receipt["format"], receipt["reference"], receipt["status"]) == (2, "DSR-12", "incomplete")
    assert ["nobody has said" in item["reason"] for item in receipt["remaining"]] == [True]
    assert receipt["ids"]["stores_of_someone_else"] == [stores.namesake]
    for trace in ("t.roeder@example.org", "C-88231", "Alder Row", "tobi77", "Divorced"):
        assert files_holding(trace) == []
        assert trace not in json.dumps(receipt)


@pytest.mark.parametrize("in_two_runs", [False, True])
def test_it_is_complete_once_the_possible_matches_are_answered(workspace, stores, in_two_runs):
    if in_two_runs:
        erase_people("--delete-stores")
    (receipt,) = erase_people("--delete-stores", "--possible", "erase")
    assert receipt["status"] == "complete"
    calls = contents(workspace, stores.team)["/calls.md"]
    assert ("Röder" in calls, "5521907" in calls, "SKU-4411 is discontinued" in calls) == (False, False, True)
    assert contents(workspace, stores.namesake) == NAMESAKE


def test_possible_matches_can_be_left_on_purpose(workspace, stores):
    assert erase_people("--delete-stores", "--possible", "leave")[0]["status"] == "complete"
    assert contents(workspace, stores.team) == AFTER


def test_no_store_is_deleted_without_the_flag(workspace, stores):
    assert erase_people("--possible", "erase")[0]["status"] == "incomplete"
    assert stores.own in store_ids(workspace)
    assert erase_people("--possible", "erase", "--delete-stores")[0]["status"] == "complete"
    assert store_ids(workspace) == {stores.namesake, stores.team}


def test_a_corrected_request_does_not_delete_the_store_that_the_mistake_found(workspace, stores):
    erase_people(listed=LIST.replace("C-88231", "C-10007"))
    (receipt,) = erase_people("--delete-stores", "--possible", "erase")
    assert stores.namesake in store_ids(workspace)
    assert receipt["ids"]["stores_deleted"] in ([], [stores.own])


def test_without_apply_it_only_previews(sandbox, workspace, stores, tmp_path):
    (tmp_path / "list.csv").write_text(LIST + "DSR-13,Never Written,,,\n")
    ran = command("erase_people", tmp_path / "list.csv", "--delete-stores", "--json")
    first, second = map(json.loads, ran.out.splitlines())
    assert (ran.code, writes(sandbox)) == (0, [])
    assert (first["status"], first["stores_to_delete"], first["open_questions"]) == (
        "preview",
        [stores.own],
        2,
    )
    assert second["hits"] == [0]
    assert files_holding("Never Written") == []


def test_an_access_request_in_the_list_erases_nothing(workspace, stores):
    (result,) = erase_people("--delete-stores", listed="ticket,type,id\nDSR-12,Access,C-88231\n")
    assert "access request" in result["problems"][0]
    assert contents(workspace, stores.team) == BEFORE


def test_a_sessions_title_and_metadata_are_cleaned(workspace, stores):
    theirs = workspace.create_session("Refund for t.roeder@example.org", [stores.own])
    Writer(budget.get_client().transport).update_session(theirs["id"], {"metadata": {"c": "C-88231"}})
    namesakes = workspace.create_session("Call with Tobias Röder", [stores.namesake])
    (receipt,) = erase_people("--delete-stores", "--possible", "leave")
    now = {session["id"]: (session["title"], session["metadata"]) for session in workspace.sessions()}
    assert now[theirs["id"]] == ("Refund for [erased]", {"c": "[erased]"})
    assert now[namesakes["id"]][0] == "Call with Tobias Röder"
    assert (receipt["status"], receipt["ids"]["sessions_cleaned"]) == ("complete", [theirs["id"]])
    assert receipt["not_reached"]["sessions"]["had_store_attached"] == [theirs["id"]]
    assert files_holding("t.roeder@example.org") == []


def test_a_title_that_the_api_will_not_change_is_reported(sandbox, workspace, stores):
    session = workspace.create_session("Refund for C-88231", [stores.team])["id"]
    workspace.set_session_status(session, "running")
    sandbox.quirks.strict_session_updates = True
    (receipt,) = erase_people("--delete-stores", "--possible", "leave")
    assert [(item["session_id"], "running" in item["reason"]) for item in receipt["remaining"]] == [
        (session, True)
    ]


def test_an_unfinished_dream_keeps_the_case_open_until_its_output_is_clean(
    sandbox, workspace, stores, settings
):
    settings.OUTAGE_PAUSE_SECONDS = (0.02, 60)
    sandbox.quirks.dreams_held = True
    session = workspace.create_session("Nightly", [stores.team])["id"]
    dream = workspace.create_dream(stores.team, [session], "Tidy up")
    (result,) = erase_people("--delete-stores", "--possible", "erase")
    assert "dream" in result["problems"][0]
    assert Erasure.objects.get().state == "verifying"

    workspace.finish_dream(dream["id"])
    (output,) = store_ids(workspace) - {stores.team, stores.namesake}
    assert "t.roeder" in str(contents(workspace, output))
    Erasure.objects.update(resume_at=None)
    hooks.run_erasures(0)

    receipt = Erasure.objects.get().receipt
    assert (receipt["status"], receipt["dreams_awaited"]) == ("complete", [dream["id"]])
    assert "t.roeder" not in str(workspace.versions(output))


def test_a_key_without_dreams_is_no_obstacle(sandbox, stores):
    sandbox.faults.append(Fault("GET", "/dreams$", status=403, times=None))
    assert erase_people("--delete-stores", "--possible", "erase")[0]["status"] == "complete"


def customers(workspace, count):
    for number in range(count):
        store = workspace.create_store(f"user_{number:04x}", "", {"customer_id": f"C-{50000 + number}"})["id"]
        workspace.create_memory(store, "/notes.md", f"Likes tea number {number}\n")


def test_many_requests_share_one_pass_and_one_scrub(sandbox, workspace, monkeypatch):
    customers(workspace, 100)
    synced()
    sandbox.calls.clear()
    rewrite = scrub.files.rewrite
    rewrites = []
    monkeypatch.setattr(scrub.files, "rewrite", lambda: rewrites.append(1) or rewrite())
    rows = "".join(f"R-{number},C-{50000 + number}\n" for number in range(5))

    receipts = erase_people("--delete-stores", listed=f"reference,id\n{rows}")

    assert [(receipt["status"], receipt["stores_read"]) for receipt in receipts] == [("complete", 95)] * 5
    assert len([call for call in sandbox.calls if call.method == "GET"]) <= 1.2 * 100 + 5 * 4
    assert len(rewrites) == 1


def test_one_requests_trouble_holds_up_no_other(sandbox, workspace):
    customers(workspace, 2)
    troubled = workspace.stores()[0]
    sandbox.faults.append(Fault("DELETE", troubled["id"], status=400, times=None))
    receipts = erase_people("--delete-stores", listed="reference,id\nR-0,C-50000\nR-1,C-50001\n")
    assert sorted(receipt["status"] for receipt in receipts) == ["complete", "incomplete"]
    assert store_ids(workspace) == {troubled["id"]}
