import pytest
from django.http import HttpRequest
from django.test import Client

from tests.support import text_of


@pytest.fixture
def never_parsed(monkeypatch):
    monkeypatch.setattr(HttpRequest, "_load_post_and_files", lambda _: pytest.fail("It was parsed"))


def send(client, path, mebibytes, kind="multipart/form-data; boundary=x"):
    client.handler.enforce_csrf_checks = True
    client.cookies["csrftoken"] = "a" * 32
    return client.generic("POST", path, "--x--", kind, CONTENT_LENGTH=str(mebibytes * 2**20 + 1))


@pytest.mark.parametrize(("path", "limit"), [("/accounts/login/", 1), ("/search/", 16)])
def test_someone_who_is_not_signed_in_cannot_make_it_parse_an_upload(sandbox, never_parsed, path, limit):
    answer = send(Client(), path, limit)
    assert (answer.status_code, f"larger than {limit} MiB" in text_of(answer)) == (413, True)


def test_only_those_who_may_import_may_send_a_large_upload(viewer, editor, store, never_parsed):
    path = f"/stores/{store}/import/"
    assert "larger than 16 MiB" in text_of(send(viewer, path, 16))
    assert "larger than 64 MiB" in text_of(send(editor, path, 64))
    assert "larger than 16 MiB" in text_of(send(editor, path, 16, "application/x-www-form-urlencoded"))


def test_too_many_fields_are_named(viewer, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FIELDS = 3
    assert "more than 3 fields" in text_of(viewer.post("/search/", {"q": list("abcde")}))
