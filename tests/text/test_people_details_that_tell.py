"""Numbers, links and labels in a session's details that tell something even without the person's name."""

import pytest

from tests.customers.workspace import ListWorkspace
from tests.text.people_support import priya, say_yes


@pytest.mark.parametrize(("key", "value"), [("iban", "DE89370400440532013000"), ("client_ip", "203.0.113.9")])
def test_an_account_or_network_address_beside_their_id_is_asked_about(key, value):
    workspace = ListWorkspace()
    theirs = workspace.add_session("Chat", {"customer_id": "CU-20418", key: value, "env": "prod"})
    other = workspace.add_session("Chat", {"customer_id": "CU-77001", key: value})

    assert len(workspace.look(priya()).open_questions) == 1
    workspace.erase(priya(), say_yes)

    assert workspace.sessions[theirs].metadata == {"customer_id": "[erased]", key: "[erased]", "env": "prod"}
    assert workspace.sessions[other].metadata[key] == value


@pytest.mark.parametrize(
    ("title", "metadata", "fact"),
    [
        ("Priya Raman https://example.org/oncology/referral", {}, "oncology"),
        ("Priya Raman https://example.org/tickets?about=bailiffs", {}, "bailiffs"),
        ("Call with Priya Raman, 14.03.84", {}, "03.84"),
        ("Call with Priya Raman, 3/14/05", {}, "14/05"),
        ("Chat with Priya Raman", {"tag": "eviction"}, "eviction"),
        ("Chat with Priya Raman", {"ticket_category": "bereavement"}, "bereavement"),
    ],
)
def test_a_link_a_date_of_birth_or_a_label_is_asked_about(title, metadata, fact):
    workspace = ListWorkspace()
    theirs = workspace.add_session(title, metadata)
    assert len(workspace.look(priya()).open_questions) == 1
    assert workspace.erase(priya(), say_yes).is_complete
    assert fact not in str(workspace.sessions[theirs].texts)


@pytest.mark.parametrize(
    ("title", "metadata"),
    [
        ("Priya Raman https://acme.example.org/agent/tickets/48213", {}),
        ("Call with Priya Raman, 14.03.26 10:30:45", {}),
        ("Chat with Priya Raman", {"tags": "refund", "category": "delivery"}),
    ],
)
def test_routine_ones_ask_nothing(title, metadata):
    workspace = ListWorkspace()
    workspace.add_session(title, metadata)
    assert workspace.look(priya()).open_questions == []


@pytest.mark.parametrize("is_a_store", [False, True])
@pytest.mark.parametrize(
    ("key", "value"), [("queue", "eviction"), ("status", "sectioned"), ("source", "womens_refuge")]
)
def test_a_short_value_is_asked_about_unless_it_is_a_setting(key, value, is_a_store):
    workspace = ListWorkspace()
    add = workspace.add_store if is_a_store else workspace.add_session
    place = add("user_91be07", {"customer_id": "CU-20418", key: value, "env": "prod"})
    keep_the_store = {priya().key("store", place): False}

    assert not workspace.copy().erase(priya(), answers=dict(keep_the_store)).is_complete
    assert workspace.erase(priya(), say_yes, keep_the_store).is_complete

    left = (workspace.all_stores | workspace.sessions)[place].metadata
    assert left == {"customer_id": "[erased]", key: "[erased]", "env": "prod"}


def test_settings_ask_nothing():
    settings = {
        "region": "eu-west-1",
        "app_version": "4.2.0-rc1",
        "model": "claude-opus-4",
        "queue": "tier2-emea",
        "channel": "whatsapp",
        "status": "resolved",
        "is_test": "false",
        "score": "0.82",
        "started": "2027-01-03T14:05:00Z",
        "run": "run_01Hq7Zk3VbN8",
        "request": "3f2b8c1e-77aa-4c0e-9d21-5b6a7c8d9e0f",
        "ui": "de-DE",
        "clock": "Europe/Berlin",
        "assignee": "tbaker",
    }
    workspace = ListWorkspace()
    workspace.add_session("Chat", {"customer_id": "CU-20418", **settings})
    assert [place.finding.field for each in workspace.look(priya()).questions for place in each.places] == []
