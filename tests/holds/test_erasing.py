"""An erasure that meets a legal hold."""

import pytest

from console import worker
from console.erasure import leftovers, register
from console.models import Erasure
from console.watch import services as watch
from tests.erasure import roeder
from tests.erasure.people import NAME, after_the_worker, erase, finish, preview, traces
from tests.holds.helpers import hold, release
from tests.support import SYSTEM, contents, history_of, submit, synced, text_of, write_versions, writes
from tests.watch.helpers import caught_up
from tests.writers import ago


@pytest.fixture
def memory(workspace, store, other):
    made, _ = write_versions(workspace, store, "/held.md", f"{NAME} complained", f"{NAME} sued")
    other.put("/free.md", f"{NAME} called")
    synced()
    return made


def follow_up_page(client):
    worker.once(worker.Phase.CHANGE)
    return client.get(Erasure.objects.exclude(follows=None).latest("created_at").get_absolute_url())


def test_it_changes_nothing_there_and_the_receipt_says_under_which_hold(compliance, workspace, store, memory):
    hold(store, memory["id"])
    receipt = erase()
    (retained,) = receipt["remaining"]
    assert (receipt["status"], retained["memory_id"], retained["holds"]) == (
        "incomplete",
        memory["id"],
        ["LIT-7"],
    )
    assert history_of(workspace, memory) == [f"{NAME} complained", f"{NAME} sued"]
    assert contents(workspace, store)["/free.md"] == "[erased] called"
    page = text_of(compliance.get(Erasure.objects.get().get_absolute_url()))
    assert "1 place: It is retained under legal hold LIT-7" in page


def test_a_held_store_keeps_its_name_and_all_its_memories(sandbox, workspace):
    own = workspace.create_store(NAME)["id"]
    workspace.create_memory(own, "/ann-leroux.md", NAME)
    hold(own)
    receipt = erase("--delete-named")
    assert [item["holds"] for item in receipt["remaining"]] == [["LIT-7"], ["LIT-7"]]
    assert writes(sandbox) == []


def test_the_preview_shows_the_hold_and_counts_only_what_will_change(compliance, store, memory):
    hold(store, memory["id"])
    page = text_of(preview(compliance))
    assert "Legal hold" in page and "cleans 1 memory" in page and "1 place is under a legal hold" in page


def test_a_hold_placed_after_the_approval_holds(compliance, sandbox, store, memory):
    url = submit(compliance, preview(compliance), do="erase").wsgi_request.path
    hold(store)
    assert "2 places: It is retained under legal hold LIT-7" in text_of(after_the_worker(compliance, url))
    assert writes(sandbox) == []


def test_the_release_opens_a_follow_up_with_nothing_to_type(compliance, workspace, store, other, memory):
    held = hold(store, memory["id"])
    erase()
    case = Erasure.objects.get()
    other.put("/held.md", f"{NAME} sued, and won")
    caught_up()
    assert not watch.is_reappeared(case)
    release(held)
    assert "A legal hold has been released" in text_of(compliance.get(case.get_absolute_url()))
    assert traces(workspace)
    assert "Complete." in text_of(finish(compliance, follow_up_page(compliance)))
    assert (traces(workspace), list(leftovers.case_ids())) == ([], [])


@pytest.mark.parametrize("with_worker", [False, True])
def test_the_command_run_again_after_the_release_leaves_nothing_waiting(
    workspace, store, memory, with_worker
):
    held = hold(store, memory["id"])
    erase()
    release(held)
    if with_worker:
        worker.once(worker.Phase.CHANGE)
    assert erase()["status"] == "complete"
    assert traces(workspace) == []
    assert [(case.state, case.is_waiting) for case in register.latest_cases()] == [("finished", False)]


def test_the_follow_up_stays_if_the_command_was_given_other_terms(workspace, store, other):
    other.put("/held.md", f"{NAME} met Bo Chen")
    held = hold(store)
    erase()
    release(held)
    erase(terms="Bo Chen")
    assert contents(workspace, store) == {"/held.md": f"{NAME} met [erased]"}
    (follow_up,) = register.waiting()
    assert (follow_up.state, follow_up.matches.count()) == ("preview", 1)


def test_without_a_watch_even_a_dismissed_case_comes_up_again(compliance, store, memory):
    first = hold(store)
    second = hold(store, reference="LIT-8")
    erase("--watch-days", "0")
    case = Erasure.objects.get()
    leftovers.dismiss(case, by=SYSTEM)
    release(first)
    assert not leftovers.is_unfinished(case)
    release(second)
    assert "The legal hold has been released" in text_of(compliance.get("/unfinished/"))
    assert not case.follow_ups.exists()


@pytest.mark.parametrize("covers", ["store", "memory"])
def test_a_persons_store_is_deleted_only_after_the_release(admin, workspace, covers):
    planted = roeder.plant(workspace)
    synced()
    profile = workspace.memory_at(planted.own, "/profile.md")
    held = hold(planted.own, profile["id"] if covers == "memory" else "")
    (receipt,) = roeder.erase_people("--delete-stores", "--possible", "leave")
    assert receipt["status"] == "incomplete"
    assert all(item["holds"] == ["LIT-7"] for item in receipt["remaining"])
    left = {"store": {"/profile.md", "/orders.md"}, "memory": {"/profile.md"}}
    assert set(contents(workspace, planted.own)) == left[covers]
    assert (history_of(workspace, profile), contents(workspace, planted.team)) == (
        [roeder.PROFILE],
        roeder.AFTER,
    )
    release(held)
    assert "Complete." in text_of(roeder.approve(admin, follow_up_page(admin)))
    assert roeder.store_ids(workspace) == {planted.namesake, planted.team}
    assert (contents(workspace, planted.team), contents(workspace, planted.namesake)) == (
        roeder.AFTER,
        roeder.NAMESAKE,
    )


@pytest.mark.parametrize(("covered", "certain"), [("store", True), ("memory", True), ("another", False)])
def test_the_receipt_lists_the_export_of_a_hold(compliance, workspace, store, memory, covered, certain):
    another = workspace.create_memory(store, "/other.md", "Nothing.")
    synced()
    held = hold(store, {"store": "", "memory": memory["id"], "another": another["id"]}[covered])
    assert b"".join(compliance.post(f"{held.get_absolute_url()}export/").streaming_content)
    added_later = workspace.create_store("Sales")["id"]
    workspace.create_memory(added_later, "/a.md", NAME, at=ago(hours=1))
    synced()
    hold(added_later)
    release(held)

    exports = erase()["not_reached"]["exports"]

    assert [(each["store_id"], each["kind"], each["certain"]) for each in exports] == [
        (store, "export", certain)
    ]
