import time
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from console.web import middleware
from tests.accounts.helpers import is_signed_in, sign_in
from tests.forms import fields_of
from tests.support import PASSWORD, contents, submit, synced, url_of

POLL = {"HX-Request": "true"}


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on by some minutes."""
    clock = SimpleNamespace(ahead=0, time=lambda: time.time() + clock.ahead)
    monkeypatch.setattr(middleware, "time", clock)
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime.fromtimestamp(clock.time(), UTC))
    return lambda minutes: setattr(clock, "ahead", clock.ahead + minutes * 60)


@pytest.mark.parametrize("headers", [{}, POLL | {"X-Person-Acted": "true"}])
def test_a_login_lasts_while_the_person_acts_and_ends_an_hour_later(viewer, wait, headers):
    for _ in range(3):
        assert viewer.get("/sync/", headers=headers).status_code == 200
        wait(59)
    wait(2)
    assert not is_signed_in(viewer)


def test_a_page_that_polls_does_not_keep_a_login_alive(viewer, wait):
    client, _ = sign_in("viewer-person")
    wait(59)
    assert client.get("/sync/", headers=POLL).status_code == 200
    assert client.post("/stores/", headers=POLL).status_code == 200
    wait(2)
    assert client.get("/sync/", headers=POLL).status_code == 401


def test_even_a_busy_login_ends_after_twelve_hours(viewer, wait):
    client, _ = sign_in("viewer-person")
    for _ in range(14):
        wait(50)
        assert is_signed_in(client)
    wait(21)
    assert not is_signed_in(client)


def test_an_expired_login_hands_the_draft_back_and_it_can_be_sent_again(editor, workspace, store, wait):
    memory = workspace.create_memory(store, "/notes.md", "old\n")
    synced()
    form = editor.get(url_of(memory, "edit/"))
    wait(61)
    held = submit(editor, form, content="a long draft")
    assert (held.status_code, fields_of(held)["content"]) == (401, ["a long draft"])
    editor.post("/accounts/login/", {"username": "editor-person", "password": PASSWORD})
    submit(editor, held)
    assert contents(workspace, store) == {"/notes.md": "a long draft"}


def test_an_expired_login_does_not_hand_a_password_back(sandbox, client):
    answer = client.post("/accounts/password/", {"old_password": PASSWORD})
    assert answer.url == "/accounts/login/?next=/accounts/password/"
