"""Hostile text in every field of the privacy pages, and in all that they show and hand out."""

import csv
import io
import json
import zipfile

import pytest

from console import worker
from console.models import Erasure, Hold
from tests.alerts.conftest import hook  # noqa: F401
from tests.erasure.people import after_the_worker
from tests.erasure.roeder import approve, open_request, press
from tests.promises.hostile import CHAT, ESCAPES, LINKS, MARKUP, TEXT, body_of, check, controls_in
from tests.support import command, submit, synced, text_of, write_versions

NAME = "Tobias Röder"
EMAIL = "t.roeder@example.org"
LINE = f"{MARKUP}{ESCAPES} {LINKS} {CHAT}"
REFERENCE = "=evil()<img src=x onerror=evil()>{{7|add:7}}<!channel>"
TYPED = [REFERENCE, f"evil {ESCAPES}\r\n{LINKS}", "evil\0", "evil" * 300]

# Each form: its address, what makes it valid, and the fields that take text.
FORMS = [
    (
        "/erasures/new/?type=erase",
        {"do": "find", "type": "erase", "reference": "R-1", "names": NAME},
        "reference names emails phones ids addresses received_on due_on",
    ),
    ("/erasures/new/?type=text", {"do": "find", "reference": "R-2", "terms": NAME}, "reference terms store"),
    ("/erasures/list/", {"do": "read"}, "text"),
    ("/holds/new/", {"reference": "H-1"}, "reference memories store"),
    (
        "/findings/rules/new/",
        {"do": "try", "kind": "custom", "action": "1", "words": "evil"},
        "words pattern store_name store_metadata path sample",
    ),
    ("/inventory/prune/", {"kind": "email"}, "older_than"),
    ("/audit/", {}, "reference since until"),
]


@pytest.fixture
def shared(workspace):
    """The id of a shared store. The person is in it and in a store of his own, amid hostile text."""
    own = workspace.create_store(f"{NAME} {MARKUP}\u202e", TEXT, {"email": EMAIL, MARKUP[:64]: LINE})["id"]
    shared = workspace.create_store(
        f"{MARKUP}\u202e", f"{TEXT} {EMAIL}", {MARKUP[:64]: EMAIL, "owner": EMAIL}
    )["id"]
    session = workspace.create_session(f"{EMAIL} {LINE}", [own, shared], agent_name=LINE)["id"]
    profile = f"# {NAME}\r\n{EMAIL}\r\n{TEXT}"
    write_versions(workspace, own, f"/{MARKUP}.md", profile, profile * 2, by=session)
    notes = (
        f"{LINE} for {EMAIL}\0\n\nMr Röder said {LINE}\n\n| Name | {LINE} |\n|---|---|\n| {NAME} | {LINE} |\n"
    )
    write_versions(workspace, shared, f"/{MARKUP}/notes.md", f"Once {notes}", notes, by=session)
    workspace.create_memory(shared, "/card.md", f"{LINE} 4111 1111 1111 1111", by=session)
    synced()
    return shared


def answer_yes(client, page):
    for card in page.context["questions"]:
        page = press(client, page, yes=card.question.key)
    return page


@pytest.mark.parametrize(("url", "valid", "fields"), FORMS, ids=[form[0] for form in FORMS])
def test_every_field_takes_it_as_text_or_refuses_it(compliance, shared, url, valid, fields):
    for field in fields.split():
        for typed in TYPED:
            response = compliance.post(url, valid | {field: typed}, follow=True)
            check(response)


def test_the_headings_and_cells_of_a_list_stay_text(compliance, shared):
    headings = ["Reference", "Name", "Email", "Phone", "Id", "Address", "Received", "Type", LINE]
    valid = ["", NAME, "", "", "", "", "", "erase", ""]
    rows = [headings]
    for column in range(len(headings)):
        for typed in (REFERENCE, LINE):
            row = [f"R-{len(rows)}", *valid[1:]]
            row[column] = typed
            rows.append(row)
    listed = io.StringIO()
    csv.writer(listed).writerows(rows)
    page = submit(compliance, compliance.get("/erasures/list/"), text=listed.getvalue(), do="read")
    check(page)
    assert REFERENCE in text_of(page)
    ran = command("erase_people", "-", stdin=listed.getvalue())
    assert ran.code == 2
    assert controls_in(ran.out + ran.err) == []


def test_the_access_document_and_its_json_keep_it_as_text(compliance, shared):
    page = open_request(
        compliance, "/erasures/new/?type=access", reference=REFERENCE, addresses=REFERENCE[::-1]
    )
    check(page)
    page = answer_yes(compliance, page)
    review = compliance.get(f"{page.context['case'].get_absolute_url()}document/")
    check(review)
    document = submit(compliance, review, do="html")
    check(document)
    assert "onerror=evil()" in text_of(document)
    assert "evil" not in document["Content-Disposition"]
    data = submit(compliance, review, do="json")
    assert b"\x1b" not in data.content
    assert any(ESCAPES in entry["text"] for entry in json.loads(data.content)["entries"])


def test_an_erasure_under_a_hold_and_a_watch_hands_none_of_it_on(admin, workspace, shared, hook):  # noqa: F811
    card = workspace.create_memory(shared, f"/{MARKUP}/held.md", f"{LINE} {EMAIL}")
    synced()
    admin.post("/holds/new/", {"reference": f"-{REFERENCE}", "memories": card["id"]})
    page = open_request(admin, reference=REFERENCE)
    for typed in TYPED:
        check(press(admin, page, do="add", identifier=f"{typed}1"))
    page = answer_yes(admin, admin.get(page.wsgi_request.path))
    for url in (page.wsgi_request.path, "/erasures/together/"):
        check(admin.get(url))
    receipt = approve(admin, page)
    assert f"retained under legal hold -{REFERENCE}" in text_of(receipt)
    for typed in TYPED:
        check(admin.post(f"{receipt.wsgi_request.path}watch/", {"days": typed}))
    admin.post(receipt.wsgi_request.path, {"do": "check", "terms": TEXT})
    check(after_the_worker(admin, receipt.wsgi_request.path))
    rule = {"kind": "custom", "action": "1", "words": MARKUP, "store_name": LINE, "path": LINE}
    assert admin.post("/findings/rules/new/", rule | {"do": "save"}).status_code == 302
    workspace.create_memory(shared, f"/{MARKUP}/back.md", f"{LINE} {EMAIL}")
    synced()
    worker.once()

    case = Erasure.objects.earliest("created_at")
    hold = Hold.objects.get().get_absolute_url()
    pages = ["/erasures/", "/holds/", "/holds/new/", "/alerts/", "/inventory/", "/audit/", "/unfinished/"]
    pages += [case.get_absolute_url(), hold, f"{hold}release/", "/findings/rules/"]
    files = [f"{case.get_absolute_url()}receipt.json", "/erasures/register.csv", "/inventory/export/"]
    files += ["/audit/export/?format=csv", "/audit/export/?format=jsonl"]
    for url in pages + files:
        response = admin.get(url)
        assert response.status_code == 200, url
        check(response)
    changes = submit(admin, admin.get("/review/export/"))
    assert "csv" in changes["Content-Type"]
    check(changes)

    with zipfile.ZipFile(io.BytesIO(body_of(admin.post(f"{hold}export/")))) as archive:
        assert [name for name in archive.namelist() if ".." in name.split("/") or controls_in(name)] == []

    alerts = "".join(hook.messages)
    assert "has come back" in alerts
    assert "evil" not in alerts
    assert "channel" not in alerts


@pytest.mark.parametrize(
    "arguments",
    [
        ("erase_people", "-"),
        ("erase_people", "-", "--apply", "--json"),
        ("erase", "--reference", REFERENCE, "--json"),
        ("erase", "--reference", REFERENCE, "--apply"),
        ("scan",),
    ],
    ids=" ".join,
)
def test_a_command_prints_no_escape(shared, arguments):
    stdin = f"Ticket,Email,{ESCAPES}\n{REFERENCE},{EMAIL},x\n" if "-" in arguments else EMAIL
    runs = [
        command("hold", "--reference", REFERENCE, "--store", shared, "--apply"),
        command(*arguments, stdin=stdin),
        command("requests"),
    ]
    assert runs[1].out
    for ran in runs:
        assert ran.code != 2, ran.err
        assert controls_in(ran.out + ran.err) == []
