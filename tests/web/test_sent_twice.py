"""A form that is sent again, because its answer was slow or lost, creates nothing twice."""

import threading
from types import SimpleNamespace

import pytest
from django.db import connections
from django.test import Client

from console.db import leases
from console.sandbox import Fault
from tests.forms import fields_of
from tests.support import submit, synced, writes


@pytest.fixture(params=["store", "session", "dream"])
def creating(request, editor, workspace, store):
    workspace.create_agent("Helpdesk agent")
    workspace.create_environment("Default")
    url, fields = "/stores/new/", {"name": "Sales"}
    if request.param == "session":
        url, fields = f"/sessions/new/?store={store}", {"do": "start"}
    if request.param == "dream":
        session = workspace.create_session(title="Ticket 7", stores=[store])["id"]
        url, fields = f"/dreams/new/?store={store}", {"session": session}
    synced()
    return SimpleNamespace(url=url, form=editor.get(url), fields=fields)


def test_a_form_sent_twice_leads_to_the_same_result(sandbox, editor, creating):
    first, second = (submit(editor, creating.form, **creating.fields) for _ in range(2))
    assert len(writes(sandbox)) == 1
    assert first.redirect_chain and second.redirect_chain == first.redirect_chain


def test_a_form_opened_anew_creates_another(sandbox, editor, creating):
    for _ in range(2):
        submit(editor, editor.get(creating.url), **creating.fields)
    assert len(writes(sandbox)) == 2


def test_a_refused_form_can_be_sent_again(sandbox, editor, creating):
    sandbox.faults.append(Fault("POST", status=400))
    refused = submit(editor, creating.form, **creating.fields)
    assert not refused.redirect_chain
    assert submit(editor, refused, **creating.fields).redirect_chain


def test_a_sending_that_tried_nothing_does_not_make_the_form_a_new_one(sandbox, editor, workspace, store):
    workspace.create_agent("Helpdesk agent")
    workspace.create_environment("Default")
    synced()
    form = editor.get(f"/sessions/new/?store={store}")
    submit(editor, form, do="start")
    sandbox.faults.append(Fault("GET", "/v1/agents", status=400))
    again = submit(editor, form, do="start")
    assert not again.redirect_chain
    chosen = {name: fields_of(form)[name] for name in ("agent", "environment")}
    assert submit(editor, again, do="start", **chosen).redirect_chain
    assert len(workspace.sessions()) == 1


def test_the_second_waits_for_the_first(sandbox, editor, creating, monkeypatch):
    has_come_far = threading.Event()
    answers = []
    claim = leases._claim

    def noting_a_wait(held):
        is_claimed = claim(held)
        if not is_claimed and threading.current_thread() is second:
            has_come_far.set()
        return is_claimed

    def send_again():
        client = Client()
        client.cookies = editor.cookies
        try:
            answers.append(submit(client, creating.form, **creating.fields))
        finally:
            has_come_far.set()
            connections.close_all()

    def meanwhile():
        second.start()
        has_come_far.wait()

    second = threading.Thread(target=send_again)
    monkeypatch.setattr(leases, "_claim", noting_a_wait)
    sandbox.faults.append(Fault("POST", hook=meanwhile))
    first = submit(editor, creating.form, **creating.fields)
    second.join()
    assert len(writes(sandbox)) == 1
    assert answers[0].redirect_chain == first.redirect_chain
