import pytest

from console.models import AuditEvent
from console.sandbox import Fault
from tests.forms import fields_of
from tests.support import contents, submit, synced, text_of, writes
from tests.transfer.archives import fill

HTMX = {"HX-Request": "true"}


@pytest.fixture(autouse=True)
def dreams_advance_only_when_polled(monkeypatch):
    for name in ("_TIME_TO_RUN", "_TIME_TO_END"):
        monkeypatch.setattr(f"console.sandbox.dreams.{name}", 10**12)


@pytest.fixture
def session(workspace, store):
    fill(workspace, store, {"/a.md": "twice", "/copy.md": "twice", "/b.md": "once"})
    return workspace.create_session(title="Ticket 4821", stores=[store])["id"]


@pytest.fixture
def form(editor, store, session):
    synced()
    return editor.get(f"/dreams/new/?store={store}")


def follow(client, page):
    for _ in range(3):
        polled = client.get(page.wsgi_request.path, headers=HTMX)
    assert polled["HX-Refresh"] == "true"
    return client.get(page.wsgi_request.path)


def test_a_dream_is_started_followed_and_compared_without_a_sync(
    editor, viewer, form, workspace, store, session
):
    assert "A dream costs tokens" in text_of(form) and "Ticket 4821" in text_of(form)
    page = submit(editor, form, session=session)
    assert "Running" in text_of(page)

    done = follow(viewer, page)

    output = done.context["output"].id
    assert "No model ran" in text_of(done) and f"compare/?with={output}" in done.content.decode()
    compared = text_of(viewer.get(f"/stores/{store}/compare/?with={output}"))
    assert "/copy.md Only in the first The second store has the same text at /a.md" in compared
    assert "Incomplete" not in compared and len(contents(workspace, store)) == 3
    assert "Dream of Support desk Completed 1 session" in text_of(viewer.get("/dreams/"))


def test_an_editor_cancels_a_dream_and_a_viewer_cannot(editor, viewer, form, session):
    page = submit(editor, form, session=session)
    assert submit(viewer, page).status_code == 403
    assert "The dream was cancelled" in text_of(submit(editor, page))
    assert AuditEvent.objects.get(action="cancel_dream", outcome="done").target == page.context["dream"].id


def test_cancelling_too_late_says_so(editor, form, session):
    done = follow(editor, submit(editor, form, session=session))
    assert "had already ended" in text_of(submit(editor, done))


def test_a_failed_dream_shows_the_apis_reason(sandbox, editor, form, session):
    sandbox.quirks.dreams_fail = True
    page = text_of(follow(editor, submit(editor, form, session=session)))
    assert "The dream failed" in page and "internal_error" in page


def test_following_goes_on_after_a_failed_call(sandbox, editor, form, session):
    path = submit(editor, form, session=session).wsgi_request.path
    sandbox.faults.append(Fault(path="dreams", status=500, times=3))
    assert f'hx-get="{path}"' in editor.get(path, headers=HTMX).content.decode()


def test_a_lost_reply_finds_the_dream_and_never_pays_for_a_second(sandbox, editor, form, workspace, session):
    sandbox.faults.append(Fault(method="POST", drop="after"))
    page = submit(editor, form, session=session)
    assert [dream["id"] for dream in workspace.documents("dream")] == [page.context["dream"].id]

    sandbox.faults.append(Fault(method="POST", drop="before"))
    another = editor.get(form.wsgi_request.get_full_path())
    assert "not known whether" in text_of(submit(editor, another, session=session))
    assert len(workspace.documents("dream")) == 1


def test_an_organisation_without_access_gets_a_plain_explanation(sandbox, editor, form, store, session):
    sandbox.quirks.dreams_enabled = False
    for page in (
        editor.get("/dreams/"),
        editor.get(f"/dreams/new/?store={store}"),
        submit(editor, form, session=session),
    ):
        assert "research preview" in text_of(page) and "HTTP 403" not in text_of(page)


def test_a_choice_outside_the_limits_keeps_the_form(sandbox, editor, form):
    for more in ("", " ".join(f"sesn_{n}" for n in range(101))):
        page = submit(editor, form, more=more, instructions="Keep prices")
        assert "between 1 and 100 sessions" in text_of(page)
        assert fields_of(page)["instructions"] == ["Keep prices"]
    assert writes(sandbox) == []


def test_a_session_that_does_not_exist_is_named_as_the_cause(editor, form):
    assert "One of the sessions" in text_of(submit(editor, form, more="sesn_nope"))


def test_an_archived_store_cannot_be_dreamt_of(editor, workspace, store):
    workspace.archive_store(store)
    assert "cannot read an archived store" in text_of(editor.get(f"/dreams/new/?store={store}"))


def test_unpaid_bills_are_not_taken_for_a_lack_of_access(sandbox, editor, form, session):
    sandbox.faults.append(Fault.block("billing", path="dreams"))
    for page in (editor.get("/dreams/"), submit(editor, form, session=session)):
        assert "billing" in text_of(page)
        assert "ask for access" not in text_of(page).lower()
