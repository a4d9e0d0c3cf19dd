"""Numbers in a session's metadata that still point to a person once their id is gone."""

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
