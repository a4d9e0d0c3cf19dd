import html

import pytest

from console.erasure import reading
from console.mirror import scrub
from console.models import Erasure
from console.sandbox import Fault
from tests.erasure.roeder import approve, open_request, say
from tests.support import files_holding, submit, text_of, write_versions, writes


def ask(client, **changes):
    return open_request(client, "/erasures/new/?type=access", **changes)


def review(client, page):
    return client.get(f"{page.context['case'].get_absolute_url()}document/")


def download(client, page, **fields):
    response = submit(client, review(client, page), do="html", **fields)
    assert response["Content-Disposition"].startswith("attachment")
    return html.unescape(response.content.decode())


def test_the_document_has_their_places_and_nobody_elses(compliance, sandbox, workspace, stores):
    old = workspace.create_memory(stores.own, "/draft.md", "Uses a wheelchair.\n")
    workspace.delete_memory(stores.own, old["id"])
    renamed, _ = write_versions(workspace, stores.team, "/c-88231-call.md", "Wants a ramp.\n")
    workspace.update_memory(stores.team, renamed["id"], path="/archive/17.md")
    workspace.create_memory(stores.team, "/met.md", "t.roeder@example.org met Ida Holm (ida@example.org).\n")

    document = download(compliance, say(compliance, ask(compliance), Mr=False, ORD=True))

    theirs = [
        "Has diabetes",
        "kettle",
        "Divorced",
        "wheelchair",
        "Wants a ramp",
        "was refunded",
        "met [another person]",
    ]
    assert [words for words in theirs if words not in document] == []
    others = [
        "Ida",
        "ida@",
        "Wants a quote",
        "tobias.roeder@example.com",
        "called twice",
        "Team notes",
        "Strike",
    ]
    assert [words for words in others if words in document] == []
    assert document.count("Wants a ramp") == 1
    assert document.index("kettle") < document.index("Has diabetes") < document.index("courier")
    assert writes(sandbox) == []


def test_what_is_said_of_others_is_withheld_until_it_is_put_back(compliance, workspace, stores):
    workspace.create_memory(stores.own, "/b.md", "Likes tea. Zebedee Quill has gout.\nHis wife is in debt.\n")
    page = ask(compliance)
    shown = review(compliance, page)
    assert "Zebedee Quill has gout" in text_of(shown)
    assert not any(words in download(compliance, page) for words in ("Quill", "gout", "debt"))

    withheld = [each for entry in shown.context["document"].entries for each in entry.withheld]
    document = download(compliance, page, restored=[each.key for each in withheld if "gout" in each.text])

    assert ("Likes tea. Zebedee Quill has gout" in document, "debt" in document) == (True, False)


def test_a_struck_passage_is_in_neither_file(compliance, stores):
    page = ask(compliance)
    (key,) = [
        each.key for each in review(compliance, page).context["document"].entries if "Divorced" in each.text
    ]
    assert "Divorced" not in download(compliance, page, struck=key)
    entries = submit(compliance, review(compliance, page), do="json").json()["entries"]
    assert not any("Divorced" in entry["text"] for entry in entries)
    assert any("Has diabetes" in entry["text"] and entry["first_written"] for entry in entries)


@pytest.mark.parametrize("few_stores", [25, 0])
def test_it_is_read_fresh(compliance, workspace, stores, monkeypatch, few_stores):
    _, ids = write_versions(workspace, stores.own, "/notes.md", "Quince.\n", "Pear.\n")
    page = ask(compliance)
    monkeypatch.setattr(reading, "FEW_STORES", few_stores)
    workspace.redact(stores.own, ids[0])
    workspace.create_memory(stores.own, "/new.md", "Medlar.\n")
    document = download(compliance, page)
    assert ("Quince" in document, "Pear" in document, "Medlar" in document) == (False, True, True)


def test_a_store_that_was_just_deleted_is_left_out(compliance, workspace, stores, monkeypatch):
    shop = workspace.create_store("Shop")["id"]
    workspace.create_memory(shop, "/order.md", "t.roeder@example.org ordered quinces.\n")
    page = ask(compliance)
    assert "quinces" in text_of(review(compliance, page))
    monkeypatch.setattr(reading, "FEW_STORES", 0)
    workspace.delete_store(shop)
    document = text_of(review(compliance, page))
    assert ("quinces" in document, "Has diabetes" in document) == (False, True)


def test_no_text_goes_out_that_the_officer_has_not_seen(compliance, workspace, stores):
    seen = review(compliance, ask(compliance))
    workspace.create_memory(stores.own, "/new.md", "Medlar.\n")
    refused = submit(compliance, seen, do="html")
    assert "nothing was downloaded" in text_of(refused)
    assert "Medlar" in text_of(refused)


def test_memory_text_stays_text(compliance, workspace, stores):
    workspace.create_memory(stores.own, "/<b>.md", "<script>evil()</script>\n")
    body = submit(compliance, review(compliance, ask(compliance)), do="html").content
    assert (b"&lt;script&gt;" in body, b"<script" in body, b"<b>" in body) == (True, False, False)


def test_it_closes_only_after_a_whole_document_was_downloaded(compliance, stores):
    page = ask(compliance, emails="t.roeder@example.org, never.written@example.org")
    assert "Download the document first" in text_of(submit(compliance, review(compliance, page), do="close"))
    download(compliance, page)
    assert "may lack something" in text_of(submit(compliance, review(compliance, page), do="close"))
    download(compliance, say(compliance, page, Mr=True, ORD=True))

    assert "Answered." in text_of(submit(compliance, review(compliance, page), do="close"))

    assert scrub.run()
    assert files_holding("never.written@example.org") == []


def test_a_store_that_cannot_be_read_is_owned_up_to(compliance, sandbox, workspace, stores):
    unread = workspace.create_store("Sales")["id"]
    sandbox.faults.append(Fault("GET", f"{unread}/", status=403, times=None))
    assert "may be incomplete" in download(compliance, ask(compliance))


@pytest.mark.parametrize("status", [None, 400, 403])
def test_sessions_that_cannot_be_read_are_owned_up_to(compliance, sandbox, stores, status):
    if status:
        sandbox.faults.append(Fault("GET", "/v1/sessions", status=status, times=None))
    page = ask(compliance)
    assert ("labels on conversations" in download(compliance, page)) == bool(status)
    assert submit(compliance, review(compliance, page), do="json").json()["covers_sessions"] != bool(status)


def test_no_document_is_made_while_their_own_store_cannot_be_read(compliance, sandbox, stores):
    page = ask(compliance)
    sandbox.faults.append(Fault("GET", f"{stores.own}/", status=403, times=None))
    assert "could not be read afresh" in text_of(review(compliance, page))


def test_an_access_request_cannot_be_approved_as_an_erasure(admin, sandbox, stores):
    approve(admin, ask(admin))
    assert (Erasure.objects.get().state, writes(sandbox)) == ("preview", [])


def test_an_erasure_can_make_the_document_first_and_its_receipt_lists_it(admin, stores):
    page = say(admin, open_request(admin), store=True, Mr=False, ORD=False)
    assert "Has diabetes" in download(admin, page)
    receipt = approve(admin, page).context["receipt"]
    assert receipt["status"] == "complete"
    assert {export["store_id"] for export in receipt["not_reached"]["exports"]} == {stores.own, stores.team}
