from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext

from console.models import User
from tests.accounts.helpers import NEW_PASSWORD, change, is_signed_in, link_on, logged, sign_in
from tests.support import PASSWORD, command, files_holding, text_of


def guess(times, name="viewer-person", **extra):
    return [sign_in(name, "a wrong guess", **extra)[1] for _ in range(times)][-1]


def change_password(client, old=PASSWORD):
    fields = {"old_password": old, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    return client.post("/accounts/password/", fields, follow=True)


def test_signing_in_and_out_is_recorded(viewer):
    client, _ = sign_in("viewer-person")
    client.post("/accounts/logout/")
    assert not is_signed_in(client)
    actor = viewer.user.actor
    assert logged("actor", "action", "outcome") == [(actor, "sign_in", "done"), (actor, "sign_out", "done")]


def test_signing_in_does_not_write_to_the_database_that_a_vacuum_locks(viewer):
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite has a database apart for the ledger")
    with CaptureQueriesContext(connection) as queries:
        guess(1)
        assert is_signed_in(sign_in("viewer-person")[0])
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


@pytest.mark.parametrize(
    ("wanted", "reached"), [("/search/", "/search/"), ("https://elsewhere.example/", "/stores/")]
)
def test_signing_in_leads_only_to_pages_of_the_console(viewer, wanted, reached):
    fields = {"username": "viewer-person", "password": PASSWORD, "next": wanted}
    assert Client().post("/accounts/login/", fields).url == reached


def test_a_failure_is_recorded_without_what_was_typed(viewer):
    guess(1, "my-secret-in-the-wrong-field")
    guess(1)
    assert logged("actor", "outcome", "target") == [
        ("anonymous:", "failed", ""),
        ("anonymous:", "failed", viewer.user.actor),
    ]
    assert "my-secret" not in str(list(AccessAttempt.objects.values()))
    assert files_holding("my-secret-in-the-wrong-field") == files_holding("a wrong guess") == []


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 5000])
def test_a_name_that_cannot_exist_gets_the_form_again(sandbox, name):
    assert guess(1, name).status_code == 200


def test_five_failures_lock_that_name_at_that_address_for_a_while(viewer, editor):
    assert guess(4).status_code == 200
    assert guess(1).status_code == 429
    client, answer = sign_in("viewer-person")
    assert "Too many tries" in text_of(answer)
    assert not is_signed_in(client)
    assert [outcome for (outcome,) in logged("outcome")] == ["failed"] * 4 + ["locked"]
    assert is_signed_in(sign_in("editor-person")[0])
    assert is_signed_in(sign_in("viewer-person", REMOTE_ADDR="192.0.2.7")[0])
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=11))
    assert is_signed_in(sign_in("viewer-person")[0])


def test_neither_a_header_nor_a_spelling_nor_a_neighbouring_address_dodges_the_throttle(viewer):
    names = ["viewer-person", " viewer-person", "ｖiewer-person", "Viewer-Person", "viewer-person "]
    for number, name in enumerate(names):
        headers = {"X-Forwarded-For": f"192.0.2.{number}", "User-Agent": str(number)}
        answer = guess(1, name, headers=headers, REMOTE_ADDR=f"2001:db8::{number}")
    assert answer.status_code == 429


def test_a_reset_ends_the_wait(admin, viewer):
    guess(5)
    link = link_on(change(admin, viewer.user, do="reset"))
    Client().post(link, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    assert is_signed_in(sign_in("viewer-person", NEW_PASSWORD)[0])


def test_changing_a_password_keeps_this_login_and_ends_the_others(viewer):
    elsewhere, _ = sign_in("viewer-person")
    assert "Your password is changed" in text_of(change_password(viewer))
    assert is_signed_in(viewer)
    assert not is_signed_in(elsewhere)
    assert not is_signed_in(sign_in("viewer-person")[0])
    assert is_signed_in(sign_in("viewer-person", NEW_PASSWORD)[0])
    assert logged("actor", action="change_password") == [(viewer.user.actor,)]


def test_guessing_the_current_password_is_throttled_too(viewer):
    assert "not your current password" in text_of(change_password(viewer, "a wrong guess"))
    assert [change_password(viewer, "a wrong guess").status_code for _ in range(4)][-1] == 429
    assert change_password(viewer).status_code == 429
    stored = str(list(AccessAttempt.objects.values()))
    assert "wrong" not in stored
    assert "staple" not in stored


def test_guesses_across_names_lock_the_address_for_a_while(viewer):
    answers = [guess(1, f"name-{number}").status_code for number in range(30)]
    assert answers == [200] * 29 + [429]
    client, answer = sign_in("viewer-person")
    assert "from this address" in text_of(answer)
    assert not is_signed_in(client)
    assert [outcome for (outcome,) in logged("outcome")] == ["failed"] * 29 + ["locked"]
    assert is_signed_in(sign_in("viewer-person", REMOTE_ADDR="192.0.2.7")[0])
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=11))
    assert is_signed_in(sign_in("viewer-person")[0])


@pytest.mark.parametrize(("name", "typed"), [("vic", "Vic"), ("Émile", "éMILE")])
def test_capitals_do_not_matter_in_a_name(viewer, name, typed):
    User.objects.update(username=name)
    assert is_signed_in(sign_in(typed)[0])
    assert "already exists" in command("add_user", typed, "--role", "viewer", stdin=PASSWORD).err
