"""Walks every URL with every method and role. A new view fails until its feature's `roles.txt` lists it."""

import re
from pathlib import Path

import pytest
from django.http import HttpResponse
from django.test import Client
from django.urls import URLResolver, get_resolver, path

from console.erasure import cases, runner
from console.memories import planners
from console.models import Erasure, Match, Role, SavedSearch, User, Version
from console.plans import executor
from tests.support import synced, write_versions, writes

LISTS = Path(__file__).parent.parent.glob("*/roles.txt")
LISTED = [line.split() for file in LISTS for line in file.read_text().splitlines()]
EXPECTED = {shape: None if role == "anyone" else Role[role.upper()] for role, shape in LISTED}
METHODS = ("GET", "HEAD", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "POST")
_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


def _discover(patterns, prefix="/"):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from _discover(entry.url_patterns, f"{prefix}{entry.pattern}")
        else:
            yield f"{prefix}{entry.pattern}", entry.callback


@pytest.fixture
def routes():
    return dict(_discover(get_resolver().url_patterns))


@pytest.fixture
def urls(routes, admin, workspace, store):
    """Each URL with its least role and its view. Ids are real where they can be, so that views do run."""
    session = workspace.create_session(title="Run", stores=[store])["id"]
    memory, versions = write_versions(
        workspace, store, "/a.md", "Jo Bloggs\n", "Jo Bloggs called\n", by=session
    )
    synced()
    by = admin.user.actor
    edit = planners.edit(Version.objects.get(id=versions[1]), content="new", path="/a.md")
    plan = executor.propose(edit, by=by)
    runner.finish([cases.open_text_case(reference="R-1", terms="Jo Bloggs", scope=[], by=by)])
    admin.post("/search/", {"q": "called", "history": "on"})
    ids = {
        "store_id": store,
        "memory_id": memory["id"],
        "version_id": versions[0],
        "plan_id": plan.id,
        "step_id": plan.steps.get().id,
        "erasure_id": Erasure.objects.get().id,
        "match_id": Match.objects.get().id,
        "search_id": SavedSearch.objects.get().id,
        "session_id": session,
        "user_id": admin.user.pk,
    }
    return [
        (
            _PARAMETER.sub(lambda found: str(ids.get(found[1], 1)), route),
            EXPECTED.get(_PARAMETER.sub("*", route), Role.ADMIN),
            view,
        )
        for route, view in routes.items()
    ]


def ask(client, method, url):
    response = client.generic(method, url)
    if response.streaming:
        b"".join(response.streaming_content)
    where = f"{method} {url}"
    assert response.status_code < 500, where
    assert response["Cache-Control"] == "no-store", where
    policy = set(response["Content-Security-Policy"].split("; "))
    assert {"default-src 'none'", "script-src 'self'", "style-src 'self'", "form-action 'self'"} <= policy, (
        where
    )
    return response


def test_every_url_is_listed_with_the_role_that_its_view_requires(routes):
    found = {_PARAMETER.sub("*", route): getattr(view, "role", "unmarked") for route, view in routes.items()}
    assert found == EXPECTED


def test_nothing_but_the_public_pages_answers_without_a_login(urls, sandbox):
    sandbox.calls.clear()
    client = Client()
    for url, least, view in urls:
        for method in METHODS:
            response = ask(client, method, url)
            if least is None:
                assert (response.status_code == 405) == (method not in view.methods), (method, url)
            elif method == "POST":
                assert response.status_code == 401, url
            else:
                assert response.url.startswith("/accounts/login/?next="), (method, url)
    assert sandbox.calls == []


@pytest.mark.parametrize("role", Role)
def test_a_role_reaches_its_own_urls_by_their_own_methods_and_no_others(urls, sandbox, role):
    client = Client()
    client.force_login(
        User.objects.create(username="walker", role=role), "django.contrib.auth.backends.ModelBackend"
    )
    guarded = [entry for entry in urls if entry[1] is not None]
    # POST comes last, as it may remove what the others look at.
    for method in METHODS:
        for url, least, view in guarded:
            assert set(view.methods) <= {"GET", "HEAD", "POST"}
            sandbox.calls.clear()
            response = ask(client, method, url)
            if role < least:
                assert (response.status_code, sandbox.calls) == (403, []), (method, url)
            elif method not in view.methods:
                assert response.status_code == 405, (method, url)
            elif method != "POST":
                assert response.status_code in (200, 302, 404), (method, url)
                assert writes(sandbox) == [], url
            elif role < Role.EDITOR:
                assert writes(sandbox) == [], url


def test_no_post_is_accepted_without_the_csrf_token(urls, admin, sandbox):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = admin.cookies
    for url, _, _ in urls:
        response = ask(strict, "POST", url)
        assert (response.status_code, b"could not be verified" in response.content) == (403, True), url
    assert writes(sandbox) == []


def test_a_view_that_names_no_role_is_closed_even_to_an_admin(admin, monkeypatch):
    forgotten = path("forgotten/", lambda request: HttpResponse("open"))
    monkeypatch.setattr(get_resolver(), "url_patterns", [forgotten, *get_resolver().url_patterns])
    assert ask(admin, "GET", "/forgotten/").status_code == 403
    assert ask(admin, "GET", "/nowhere/").status_code == 404


def test_whatever_a_browser_opens_gives_or_leads_to_a_whole_page(urls, admin):
    bare = []
    for url, _, _ in urls:
        response = admin.get(url, headers={"Accept": "text/html,*/*;q=0.8"}, follow=True)
        is_file = "Content-Disposition" in response or url == "/healthz"
        if not is_file and not response.getvalue().lstrip().startswith(b"<!doctype html>"):
            bare.append(url)
        if response.redirect_chain:
            assert response.status_code != 405, url
    assert bare == []
