"""An erasure of text reaches sessions' titles and metadata, and so does the watch."""

import io
import zipfile

import pytest

from console.erasure import reading
from console.mirror import activity
from console.models import Alert, Erasure
from console.sandbox import Fault
from console.watch import services as watch
from tests.erasure.people import EMAIL, NAME, after_the_worker, erase, finish, preview
from tests.support import command, files_holding, submit, synced, text_of
from tests.watch.helpers import erased


def titled(workspace, title, stores=(), **metadata):
    session_id = workspace.create_session(title, list(stores))["id"]
    workspace.update_session(session_id, {"metadata": metadata})
    return session_id


def details(workspace, session_id):
    session = workspace.session(session_id)
    return session["title"], session["metadata"]


def test_titles_and_metadata_are_previewed_and_cleaned(compliance, workspace, store):
    session = titled(workspace, f"Refund for {NAME}", customer=EMAIL, team="red", **{NAME: "vip"})
    bystander = titled(workspace, "Joann Lerouxel")

    page = preview(compliance)
    assert f"Refund for {NAME}" in text_of(page)
    assert "the title or metadata of 1 session" in text_of(page)
    finish(compliance, page)

    assert details(workspace, session) == ("Refund for [erased]", {"customer": "[erased]", "team": "red"})
    assert details(workspace, bystander) == ("Joann Lerouxel", {})
    receipt = Erasure.objects.get().receipt
    assert (receipt["status"], receipt["hits"], receipt["sessions_searched"]) == ("complete", [1, 1], 2)
    assert receipt["ids"]["sessions_cleaned"] == [session]
    assert files_holding(NAME) == files_holding(EMAIL) == []


def test_an_erased_title_leaves_the_open_preview_of_another_case(compliance, workspace, store):
    session = titled(workspace, f"Refund for {NAME} and Donald Duck", customer=EMAIL)
    url = preview(compliance, terms="Donald Duck").wsgi_request.path

    assert erase()["status"] == "complete"

    assert files_holding(NAME) == files_holding(EMAIL) == []
    page = compliance.get(url)
    assert "Refund for [erased] and Donald Duck" in text_of(page)
    finish(compliance, page)
    assert details(workspace, session)[0] == "Refund for [erased] and [erased]"


def test_only_the_sessions_of_the_scope_are_cleaned(workspace, store):
    inside = titled(workspace, NAME, [store])
    outside = titled(workspace, NAME, [workspace.create_store("Sales")["id"]])
    assert erase("--store", store)["status"] == "complete"
    assert [details(workspace, each)[0] for each in (inside, outside)] == ["[erased]", NAME]


def test_metadata_that_the_local_copy_lacks_gets_a_preview_of_its_own(
    compliance, workspace, store, monkeypatch
):
    monkeypatch.setattr(reading, "FEW_STORES", 0)
    session = titled(workspace, "Ticket 7", [store], customer=EMAIL)
    synced()

    page = finish(compliance, preview(compliance))
    assert "New matches appeared" in text_of(page)
    assert details(workspace, session)[1] == {"customer": EMAIL}

    assert "Complete" in text_of(finish(compliance, page))
    assert details(workspace, session)[1] == {"customer": "[erased]"}


def test_a_session_of_someone_else_stays_and_sets_off_no_watch(compliance, workspace, store):
    session = titled(workspace, NAME, [store])
    page = preview(compliance)
    case = Erasure.objects.get()

    assert "Complete" in text_of(finish(compliance, page, **{f"choice-{case.matches.get().id}": "other"}))
    activity.poll_recent()

    assert details(workspace, session)[0] == NAME
    assert not watch.is_reappeared(case)


def test_a_title_that_cannot_be_changed_makes_it_incomplete(sandbox, workspace, store):
    sandbox.quirks.strict_session_updates = True
    session = titled(workspace, NAME, [store])
    workspace.archive_session(session)
    receipt = erase()
    assert [item["session_id"] for item in receipt["remaining"]] == [session]


def test_the_receipt_says_so_if_the_key_may_not_read_sessions(sandbox, other):
    other.put("/a.md", NAME)
    sandbox.faults.append(Fault("GET", "/v1/sessions", status=403, times=None))
    assert "titles and metadata were not searched" in erase()["statement"]


@pytest.mark.parametrize("many_stores", [False, True])
def test_the_watch_notices_a_session_and_its_follow_up_cleans_it(
    compliance, workspace, store, other, monkeypatch, many_stores
):
    case = erased(other)
    if many_stores:
        monkeypatch.setattr(reading, "FEW_STORES", 0)
    session = titled(workspace, "Ticket 8", [store], customer=EMAIL)
    activity.poll_recent()
    activity.poll_recent()
    assert Alert.objects.get(kind="in_session").count == 1

    page = after_the_worker(compliance, case.follow_ups.get().get_absolute_url())
    after_the_worker(compliance, submit(compliance, page, do="erase").wsgi_request.path)
    activity.poll_recent()

    assert details(workspace, session)[1] == {"customer": "[erased]"}
    assert not watch.is_reappeared(case)


def test_other_terms_do_not_take_the_mark_off_a_session(workspace, store, other):
    case = erased(other)
    titled(workspace, NAME, [store])
    activity.poll_recent()
    erase(terms="Donald Duck")
    assert watch.is_reappeared(case)


def test_the_watch_over_a_person_notices_a_title(workspace, store, other):
    other.put("/a.md", f"Ask {NAME} first.")
    command("erase_people", "-", "--apply", stdin=f"Ticket,Name\nR-1,{NAME}\n")
    titled(workspace, f"Call with {NAME}")
    activity.poll_recent()
    assert watch.is_reappeared(Erasure.objects.get(follows=None))


@pytest.mark.parametrize("store_is_unlinked", [False, True])
def test_a_title_that_cannot_be_changed_is_not_forgotten_with_its_store(
    sandbox, workspace, monkeypatch, store_is_unlinked
):
    sandbox.quirks.strict_session_updates = True
    named = workspace.create_store(NAME)["id"]
    session = titled(workspace, NAME, [named])
    workspace.archive_session(session)
    if store_is_unlinked:
        unlink_deleted_stores(workspace, monkeypatch)

    receipt = erase("--store", named, "--delete-named")

    assert receipt["ids"]["stores_deleted"] == [named]
    assert [item["session_id"] for item in receipt["remaining"]] == [session]


def unlink_deleted_stores(workspace, monkeypatch):
    """The API does not say whether a session still names a store that has been deleted."""
    list_documents = workspace.list_documents

    def listed(kind, *args, **filters):
        page = list_documents(kind, *args, **filters)
        if kind == "session" and not workspace.stores():
            unlinked = [{**session, "resources": []} for session in page["data"]]
            page["data"] = [] if filters["linked_to"] else unlinked
        return page

    monkeypatch.setattr(workspace, "list_documents", listed)


def test_a_hold_keeps_a_memory_but_not_the_title_of_a_session_on_its_store(workspace, store, other):
    other.put("/a.md", NAME)
    session = titled(workspace, NAME, [store])
    synced()
    command("hold", "--reference", "LIT-1", "--store", store, "--apply")
    assert [item["holds"] for item in erase()["remaining"]] == [["LIT-1"]]
    assert details(workspace, session)[0] == "[erased]"


@pytest.mark.parametrize("were_searched", [False, True])
def test_only_a_title_that_was_searched_is_said_to_be_written_again(
    compliance, sandbox, workspace, store, other, were_searched
):
    if not were_searched:
        sandbox.faults.append(Fault("GET", "/v1/sessions", status=403, times=None))
    case = erased(other)
    sandbox.faults.clear()
    titled(workspace, NAME, [store])
    activity.poll_recent()

    page = text_of(compliance.get(case.get_absolute_url()))
    assert ("has been written again" in page) == were_searched
    assert ("may have been there all along" in page) != were_searched


def test_the_alert_does_not_say_that_an_old_title_has_come_back(compliance, sandbox, workspace, store, other):
    titled(workspace, NAME, [store])
    sandbox.faults.append(Fault("GET", "/v1/sessions", status=403, times=None))
    erased(other)
    sandbox.faults.clear()
    activity.poll_recent()
    alerts = text_of(compliance.get("/alerts/"))
    assert "is in a session's title or metadata" in alerts
    assert "come back" not in alerts

    other.put("/again.md", NAME)
    synced()
    watch.check_new()
    assert "has come back" in text_of(compliance.get("/alerts/"))


def test_the_download_of_the_matches_has_the_titles(compliance, workspace, store):
    titled(workspace, f"Refund for {NAME}", [store])
    response = submit(compliance, preview(compliance), do="download")
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        assert f"Refund for {NAME}" in archive.read("matches.csv").decode()


def test_the_receipt_says_so_if_an_agent_is_named_after_the_term(workspace, store, other):
    other.put("/a.md", NAME)
    workspace.create_session("Ticket 9", [store], agent_name=f"Assistant to {NAME}")
    assert "An agent's name holds" in erase()["statement"]
