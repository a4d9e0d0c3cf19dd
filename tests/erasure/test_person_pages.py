import re

import pytest

from console.models import Erasure, Plan
from console.sandbox import Fault
from tests.erasure.people import after_the_worker
from tests.erasure.roeder import (
    AFTER,
    BEFORE,
    CALLS,
    NAMESAKE,
    REQUEST,
    approve,
    open_request,
    press,
    say,
    store_ids,
)
from tests.forms import fields_of
from tests.support import (
    command,
    contents,
    files_holding,
    submit,
    text_of,
    writes,
)


def memory_at(workspace, store, path):
    return next(memory for memory in workspace.memories(store) if memory["path"] == path)


def test_the_preview_promises_no_change_that_will_not_be_made(compliance, workspace, stores):
    nobody = {"names": "Zed Quill", "emails": "", "phones": "", "ids": ""}
    said = text_of(open_request(compliance, reference="DSR-1", **nobody))
    assert "Changes nothing, and gives a receipt" in said
    command("hold", "--reference", "LIT-1", "--store", stores.team, "--apply")
    said = text_of(open_request(compliance))
    assert "This stays as it is for now" in said


def test_the_preview_asks_first_then_shows_what_goes_and_what_stays(compliance, sandbox, stores):
    page = text_of(open_request(compliance, phones="+44 20 7946 0958"))
    order = ["+44 20 7946 0958 not found", "tobi77@example.net", "3 questions", "user_5f2c91", "“Mr Röder”"]
    order += ["Will be erased", "A section about them", "Will be kept", "Customer: Tobias Röder"]
    assert re.search(".*".join(map(re.escape, order)), page)
    assert "3 of 3 stores, as of" in page
    assert "The receipt will be incomplete" in page
    assert writes(sandbox) == []


def test_an_officer_takes_it_to_the_end_with_one_click_from_an_admin(
    compliance, admin, sandbox, workspace, stores
):
    page = say(compliance, open_request(compliance), store=True, Mr=False, ORD=True)
    assert "Waiting for an admin" in text_of(approve(compliance, page))
    assert writes(sandbox) == []

    waiting = admin.get("/erasures/approvals/", follow=True)
    receipt = after_the_worker(admin, submit(admin, waiting, do="approve").wsgi_request.path)

    assert "Complete. Nothing that was found about the person remains" in text_of(receipt)
    assert store_ids(workspace) == {stores.namesake, stores.team}
    assert contents(workspace, stores.team) == AFTER | {"/calls.md": CALLS.replace("ORD-5521907", "[erased]")}
    assert contents(workspace, stores.namesake) == NAMESAKE
    assert files_holding("ORD-5521907") == []


def test_a_check_and_a_follow_up_remember_the_answers(admin, workspace, stores):
    receipt = approve(admin, say(admin, open_request(admin), store=True, Mr=False))
    assert "1 place: It may be about this person" in text_of(receipt)

    follow_up = open_request(admin, f"/erasures/new/?follows={receipt.context['case'].id}")
    assert [question.label for question in follow_up.context["report"].open_questions] == ["ORD-5521907"]
    receipt = approve(admin, say(admin, follow_up, ORD=True))
    assert "Complete" in text_of(receipt)
    assert "Nothing is unfinished" in text_of(admin.get("/unfinished/"))

    terms = "\n".join(list(REQUEST.values())[1:])
    checked = after_the_worker(admin, submit(admin, receipt, do="check", terms=terms).wsgi_request.path)
    assert [check["status"] for check in checked.context["checks"]] == ["complete"]
    assert "Mr Röder called" in contents(workspace, stores.team)["/calls.md"]


def test_a_lead_can_be_unticked_and_an_identifier_added(admin, workspace, stores):
    workspace.create_memory(stores.team, "/old.md", "Wrote to roeder1984@example.com once.\n")
    page = open_request(admin)
    (address,) = [clue.key for clue, _ in page.context["clues"] if clue.kind == "address"]
    page = press(admin, page, do="tick", listed=address)
    assert "too short" in text_of(press(admin, page, do="add", identifier="a"))
    page = press(admin, page, do="add", identifier="E-mail: roeder1984@example.com")

    receipt = approve(admin, say(admin, page, store=True))

    assert contents(workspace, stores.team)["/old.md"] == "Wrote to [erased] once.\n"
    assert "14 Alder Row" in contents(workspace, stores.team)["/courier.md"]
    assert "1 identifier or lead was unticked" in text_of(receipt)


def test_a_sure_place_can_keep_all_but_the_mentions_or_stay_whole(admin, workspace, stores):
    page = open_request(admin)
    for path, choice in (("/monday.md", "keep"), ("/monday.md", "mentions"), ("/rota.md", "keep")):
        page = press(
            admin, page, do="choose", memory=memory_at(workspace, stores.team, path)["id"], choice=choice
        )
    assert "Complete" in text_of(approve(admin, say(admin, page, store=True, Mr=False, ORD=False)))
    now = contents(workspace, stores.team)
    assert ("Has diabetes" in now["/monday.md"], "88231" in now["/monday.md"]) == (True, False)
    assert now["/rota.md"] == BEFORE["/rota.md"]


def test_identical_matches_can_be_answered_one_by_one(admin, workspace, stores):
    workspace.create_memory(stores.team, "/friday.md", "Mr Röder rang on Friday.\n")
    page = say(admin, open_request(admin), store=True, ORD=False)
    (card,) = [card for card in page.context["questions"] if card.question.label == "Mr Röder"]
    for place in card.places:
        page = press(admin, page, **{"yes" if place.memory.path == "/friday.md" else "no": place.finding.key})
    assert "Complete" in text_of(approve(admin, page))
    now = contents(workspace, stores.team)
    assert ("Röder" in now["/friday.md"], now["/calls.md"]) == (False, CALLS)


def test_an_answer_given_elsewhere_stops_the_approval(compliance, admin, sandbox, stores):
    mine = open_request(admin)
    say(compliance, mine, store=True)
    refused = admin.post(mine.wsgi_request.path, {"do": "erase", "seen": mine.context["seen"]})
    assert "changed after you opened the page" in text_of(refused)
    assert not Plan.objects.exists()


def test_what_is_written_after_the_preview_is_previewed_too(admin, workspace, stores):
    page = say(admin, open_request(admin), store=True, Mr=False, ORD=False)
    workspace.create_memory(stores.team, "/late.md", "Wrote to tobi77@example.net again.\n")
    second = approve(admin, page)
    assert "which nobody has previewed" in text_of(second)
    assert "Complete" in text_of(approve(admin, second))
    assert contents(workspace, stores.team)["/late.md"] == "Wrote to [erased] again.\n"


def test_an_agents_write_during_the_erasure_is_kept(admin, sandbox, workspace, stores):
    monday = memory_at(workspace, stores.team, "/monday.md")
    page = say(admin, open_request(admin), store=True, Mr=False, ORD=False)

    def write():
        workspace.update_memory(stores.team, monday["id"], content=monday["content"] + "- Rang back\n")

    sandbox.faults.append(Fault("POST", monday["id"], hook=write))
    assert "Complete" in text_of(approve(admin, page))
    assert contents(workspace, stores.team)["/monday.md"] == AFTER["/monday.md"] + "- Rang back\n"
    assert "diabetes" not in str(workspace.versions(stores.team))


def test_a_memory_that_became_anothers_after_the_preview_is_not_deleted(admin, sandbox, workspace, store):
    memory = workspace.create_memory(store, "/current.md", "# Tobias Röder (C-88231)\n- Has diabetes\n")
    page = open_request(admin)
    assert page.context["totals"].memories_deleted == 1
    idas = "# Ida Holm (C-20417)\n- E-mail: ida@example.org\n"
    workspace.update_memory(store, memory["id"], content=idas)
    assert "Complete" in text_of(approve(admin, page))
    assert [version["content"] for version in workspace.versions(store)] == [idas, None]


def test_their_sessions_are_deleted_only_when_ticked(compliance, admin, workspace, stores):
    ticked, left = (workspace.create_session(title, [stores.own])["id"] for title in ("One", "Two"))
    unrelated = workspace.create_session("Three", [stores.team])["id"]
    page = say(compliance, open_request(compliance), store=False, Mr=False)
    assert "2 sessions had their store attached" in text_of(page)
    page = press(compliance, page, do="delete", listed=[ticked, left, unrelated], ticked=[ticked, unrelated])
    url = approve(compliance, page).wsgi_request.path

    receipt = after_the_worker(admin, submit(admin, admin.get(url), do="approve").wsgi_request.path)

    assert "Sessions deleted 1" in text_of(receipt)
    assert {session["id"] for session in workspace.sessions()} == {left, unrelated}


@pytest.mark.parametrize("delete", [False, True])
def test_a_mention_in_an_archived_store_can_only_go_with_its_memory(admin, workspace, store, delete):
    memory = workspace.create_memory(store, "/a.md", "Ida rang.\nWrote to t.roeder@example.org.\n")
    workspace.archive_store(store)
    page = open_request(admin)
    if delete:
        page = press(admin, page, do="delete", listed=memory["id"], ticked=memory["id"])
    assert ("Incomplete" in text_of(approve(admin, page)), bool(workspace.memories(store))) == (
        not delete,
    ) * 2


def test_a_question_about_a_memory_that_is_deleted_anyway_leaves_nothing_open(admin, workspace, store):
    memory = workspace.create_memory(store, "/a.md", "Tickets\n\nt.roeder@example.org called. He is ill.\n")
    workspace.archive_store(store)
    page = open_request(admin)
    assert "1 question is unanswered" in text_of(page)
    page = press(admin, page, do="delete", listed=memory["id"], ticked=memory["id"])
    assert "will be incomplete" not in text_of(page)
    assert "Incomplete" not in text_of(approve(admin, page))


def test_the_dates_are_kept_and_the_due_date_can_be_changed(compliance, stores):
    page = open_request(compliance, received_on="2026-01-31")
    assert "received 31 Jan 2026 · due 28 Feb 2026" in text_of(page)
    assert "due 30 Apr 2026" in text_of(press(compliance, page, do="due", due_on="2026-04-30"))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"reference": "For C-88231"}, "reference holds"), ({"emails": "t.roeder@"}, "not complete")],
)
def test_a_refused_request_keeps_what_was_typed(compliance, changes, cause):
    page = submit(compliance, compliance.get("/erasures/new/?type=erase"), do="find", **REQUEST | changes)
    assert cause in text_of(page)
    assert fields_of(page)["names"] == ["Tobias Röder"]
    assert not Erasure.objects.exists()


def test_terms_can_be_carried_over_to_the_form_for_a_person(compliance):
    page = compliance.post("/erasures/new/", {"do": "person", "terms": "Ann Leroux, ann@example.com"})
    assert (fields_of(page)["names"], fields_of(page)["emails"]) == (["Ann Leroux"], ["ann@example.com"])


def test_cancelling_wipes_the_identifiers(compliance, store):
    page = open_request(compliance)
    compliance.post(page.wsgi_request.path, {"do": "stop"})
    case = Erasure.objects.get()
    assert (case.state, case.person, case.answers, case.dossier) == ("cancelled", {}, {}, {})


def test_metadata_is_previewed_even_under_the_key_name_or_title(compliance, workspace):
    email = REQUEST["emails"]
    store = workspace.create_store("Team notes", "", {"name": "Ask Mr Röder", "description": f"For {email}"})
    workspace.create_memory(store["id"], "/a.md", "Dana Whitfield and Omar Haddad share this desk.")
    session = workspace.create_session("Ticket 7")["id"]
    workspace.update_session(session, {"metadata": {"title": f"Refund to {email}"}})

    said = text_of(open_request(compliance))

    assert f"For {email}" in said
    assert f"Refund to {email}" in said
    assert "Ask Mr Röder" in said
