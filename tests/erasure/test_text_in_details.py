"""What stands beside a person's name in a session's or a store's details is asked about."""

import json

import pytest

from console.erasure import reading
from console.mirror import activity
from console.models import Erasure, Session, Watch
from console.sandbox import Fault
from tests.erasure.batches import add_list, statuses, work
from tests.erasure.people import after_the_worker
from tests.erasure.roeder import approve, erase_people, follow_up, open_request, press, say
from tests.support import files_holding, submit, synced, text_of

NAME, EMAIL = "Tobias Röder", "t.roeder@example.org"
LIST = f"reference,name,email\nDSR-12,{NAME},{EMAIL}\n"
TITLE = f"{NAME}'s chemotherapy refund"
CLEANED = "[erased]'s chemotherapy refund"
KEPT = "text that may be about the person was kept in 1 place"


def session(workspace, title, stores=(), **metadata):
    session_id = workspace.create_session(title, list(stores))["id"]
    workspace.update_session(session_id, {"metadata": metadata})
    return session_id


def title_of(workspace, session_id):
    return workspace.session(session_id)["title"]


def receipt_of(page):
    return page.context["case"].receipt


@pytest.fixture(params=["title", "session's value", "title beside an id", "description", "store's value"])
def held(request, workspace, store):
    """Plants the illness in one kind of field, and reads that field from the API."""
    if request.param == "description":
        workspace.update_store(store, description=TITLE)
        for name in ("Ida Holm", "Tom Baker", "Omar Said"):
            workspace.create_memory(store, f"/{name[:3]}.md", f"# {name}\nWants a quote.\n")
        return lambda: workspace.store(store)["description"]
    if request.param == "store's value":
        workspace.update_store(store, metadata={"escalation": TITLE})
        return lambda: workspace.store(store)["metadata"]["escalation"]
    if request.param == "session's value":
        session_id = session(workspace, "Ticket 7", [store], summary=TITLE)
        return lambda: workspace.session(session_id)["metadata"]["summary"]
    if request.param == "title":
        session_id = session(workspace, TITLE, [store])
    else:
        session_id = session(workspace, "Chemotherapy refund", [store], customer=EMAIL, env="prod")
    return lambda: title_of(workspace, session_id)


def test_a_yes_erases_it(admin, held):
    page = open_request(admin)
    assert "in a session's or a store's details" in text_of(page)
    receipt = receipt_of(approve(admin, say(admin, page, extent=True)))

    assert held() == "[erased]"
    assert (receipt["status"], receipt["caveats"]) == ("complete", [])
    assert files_holding("hemotherapy") == []


def test_a_no_keeps_it_and_the_receipt_says_so(admin, held):
    receipt = receipt_of(approve(admin, say(admin, open_request(admin), extent=False)))

    assert held() in (CLEANED, "Chemotherapy refund")
    assert receipt["status"] == "complete"
    assert KEPT in receipt["statement"]


@pytest.mark.parametrize("is_watched", [True, False])
def test_without_an_answer_it_is_incomplete_and_a_follow_up_asks_again(admin, held, is_watched):
    assert receipt_of(approve(admin, open_request(admin)))["status"] == "incomplete"
    assert held() in (CLEANED, "Chemotherapy refund")

    page = follow_up(admin, Erasure.objects.get(), is_watched=is_watched)
    receipt = receipt_of(approve(admin, say(admin, page, extent=True)))

    assert (held(), receipt["status"]) == ("[erased]", "complete")
    assert files_holding("hemotherapy") == []


@pytest.mark.parametrize(
    ("flags", "status"),
    [((), "incomplete"), (("--possible", "erase"), "incomplete"), (("--possible", "leave"), "complete")],
)
def test_no_flag_of_the_command_erases_it(workspace, flags, status):
    session_id = session(workspace, TITLE)
    (receipt,) = erase_people(*flags, listed=LIST)

    assert (title_of(workspace, session_id), receipt["status"]) == (CLEANED, status)
    assert (KEPT in receipt["statement"]) == (status == "complete")
    assert [item["session_id"] for item in receipt["remaining"]] == [session_id] * (status == "incomplete")


def test_routine_details_ask_nothing(admin, workspace, store):
    settings = {"env": "prod", "client": "ios", "tier": "gold"}
    titles = ["Support chat with {}", "Ticket #48213: {} (2027-01-03 14:05)", "{} / Lieferproblem"]
    ids = [session(workspace, title.format(NAME), customer=EMAIL, **settings) for title in titles]
    owned = session(workspace, "Winter campaign", owner=EMAIL)
    own = workspace.create_store("user_1", "Memory for customer C-88231", {"customer_id": "C-88231"})["id"]
    page = say(admin, open_request(admin), store=False)

    assert [card.question.kind for card in page.context["questions"]] == ["store"]
    assert receipt_of(approve(admin, page))["status"] == "complete"
    assert [title_of(workspace, each) for each in ids] == [title.format("[erased]") for title in titles]
    assert workspace.session(ids[0])["metadata"] == {"customer": "[erased]", **settings}
    assert title_of(workspace, owned) == "Winter campaign"
    assert workspace.store(own)["description"] == "Memory for customer [erased]"


def test_each_field_is_answered_on_its_own_and_a_later_case_remembers_which(admin, workspace):
    session_id = session(workspace, f"{NAME} has gout", note=f"{NAME} has acne")
    page = open_request(admin)
    in_title, _ = page.context["questions"][0].places
    approve(admin, press(admin, page, no=in_title.finding.key))
    Watch.objects.all().delete()

    page = open_request(admin, f"/erasures/new/?follows={Erasure.objects.get().id}")
    (question,) = page.context["report"].open_questions
    assert [place.finding.field for place in question.places if place.finding.is_open] == ["note"]
    receipt = receipt_of(approve(admin, press(admin, page, yes=question.key)))

    assert title_of(workspace, session_id) == "[erased] has gout"
    assert workspace.session(session_id)["metadata"] == {"note": "[erased]"}
    assert KEPT in receipt["statement"]


def test_a_short_value_is_asked_about_if_its_key_says_that_it_is_the_topic(admin, workspace):
    session_id = session(workspace, f"Chat with {NAME}", topic="eviction", reason="refund", queue="blue")
    approve(admin, say(admin, open_request(admin), extent=True))

    metadata = workspace.session(session_id)["metadata"]
    assert metadata == {"topic": "[erased]", "reason": "refund", "queue": "blue"}


def test_a_value_that_is_json_stays_json(admin, workspace):
    session_id = session(workspace, "Ticket 7", context=json.dumps({"name": NAME, "age": 44, "retries": 2}))
    approve(admin, say(admin, open_request(admin), extent=True))

    context = json.loads(workspace.session(session_id)["metadata"]["context"])
    assert context == {"name": "[erased]", "age": "[erased]", "retries": 2}


@pytest.mark.parametrize("previewed", [f"Chat with {NAME}", f"{NAME} has gout"])
def test_a_title_that_changes_after_approval_is_asked_about(admin, sandbox, workspace, previewed):
    session_id = session(workspace, previewed)
    page = open_request(admin)
    if page.context["questions"]:
        page = say(admin, page, extent=True)
    rename = Fault(
        "GET", f"{session_id}$", hook=lambda: workspace.update_session(session_id, {"title": TITLE})
    )
    sandbox.faults.append(rename)

    page = approve(admin, page)
    assert (title_of(workspace, session_id), page.context["open_count"]) == (CLEANED, 1)

    assert receipt_of(approve(admin, say(admin, page, extent=True)))["status"] == "complete"
    assert title_of(workspace, session_id) == "[erased]"


@pytest.mark.parametrize("is_theirs", [True, False])
def test_an_answer_does_not_reach_what_the_preview_lacked(admin, workspace, store, monkeypatch, is_theirs):
    monkeypatch.setattr(reading, "FEW_STORES", 0)
    shown = session(workspace, f"{NAME} has gout", [store])
    unseen = session(workspace, "Chemotherapy refund", [store], customer=EMAIL)
    synced()
    activity.poll_recent()

    page = approve(admin, say(admin, open_request(admin), extent=is_theirs))
    assert (title_of(workspace, unseen), page.context["open_count"]) == ("Chemotherapy refund", 1)

    (place,) = [each for each in page.context["questions"][0].places if each.finding.is_open]
    assert receipt_of(approve(admin, press(admin, page, yes=place.finding.key)))["status"] == "complete"
    assert title_of(workspace, unseen) == "[erased]"
    assert title_of(workspace, shown) == ("[erased]" if is_theirs else "[erased] has gout")


def test_a_follow_up_asks_about_a_title_that_the_local_copy_has_forgotten(admin, workspace, monkeypatch):
    session_id = session(workspace, TITLE, [workspace.create_store("Sales")["id"]])
    erase_people(listed=LIST)
    Watch.objects.all().delete()
    Session.objects.update(title="")
    monkeypatch.setattr(reading, "FEW_STORES", 0)

    page = approve(admin, open_request(admin, f"/erasures/new/?follows={Erasure.objects.get().id}"))
    assert receipt_of(approve(admin, say(admin, page, extent=True)))["status"] == "complete"
    assert title_of(workspace, session_id) == "[erased]"


def test_a_case_approved_before_these_questions_existed_asks_before_it_ends(admin, workspace, store):
    workspace.create_memory(store, "/a.md", f"Wrote to {EMAIL} today.\nMoving to York.\n")
    session_id = session(workspace, TITLE)
    page = open_request(admin)
    (in_memory,) = [card.question for card in page.context["questions"] if card.places[0].memory]
    page = press(admin, page, yes=in_memory.key)
    url = page.context["case"].get_absolute_url()
    admin.post(url, {"do": "erase", "seen": page.context["seen"]})
    case = Erasure.objects.get()
    del case.dossier["cleaned_details"]
    case.facts["asked"] = []
    case.save()

    page = after_the_worker(admin, url)
    assert (title_of(workspace, session_id), page.context["open_count"]) == (CLEANED, 1)
    assert "York" not in str(workspace.versions(store))


def test_requests_approved_together_keep_their_answers_about_one_title(admin, workspace):
    session_id = session(workspace, f"{NAME} and Ida Holm's divorce")
    add_list(admin, f"{LIST}DSR-13,Ida Holm,ida@example.org\n")
    assert not any(item.is_ready for item in admin.get("/erasures/together/").context["items"])

    for case in Erasure.objects.all():
        say(admin, admin.get(case.get_absolute_url()), extent=False)
    submit(admin, admin.get("/erasures/together/"))
    work()

    assert title_of(workspace, session_id) == "[erased] and [erased]'s divorce"
    assert statuses() == {"DSR-12": "complete", "DSR-13": "complete"}
    assert all(KEPT in case.receipt["statement"] for case in Erasure.objects.all())


def test_a_session_that_is_deleted_needs_no_answer(admin, workspace):
    own = workspace.create_store("user_1", "", {"customer_id": "C-88231"})["id"]
    session_id = session(workspace, TITLE, [own])
    page = say(admin, open_request(admin), store=True)
    assert page.context["lasting_questions"] == 1
    page = press(admin, page, do="delete-all", listed=session_id)

    assert page.context["lasting_questions"] == 0
    assert receipt_of(approve(admin, page))["status"] == "complete"


def test_a_title_too_long_for_the_marker_is_found_again(workspace):
    session_id = session(workspace, "Al Wu has gout, " + "very " * 96 + "bad")
    (receipt,) = erase_people(listed="reference,name\nDSR-14,Al Wu\n")

    assert title_of(workspace, session_id).startswith("* has gout")
    assert receipt["status"] == "incomplete"
