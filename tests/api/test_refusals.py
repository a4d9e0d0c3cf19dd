from datetime import UTC

import pytest

from console.api import errors, records
from console.sandbox import Fault
from tests.support import command


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        ("cmek_key_disabled", "encryption key is disabled"),
        ("organization_on_hold", "on hold"),
        ("spend_cap", "spend limit"),
        ("billing", "billing"),
    ],
)
def test_trouble_with_the_account_is_named_and_not_tried_again(api, sandbox, store, cause, words):
    sandbox.faults.append(Fault.block(cause))
    with pytest.raises(errors.ApiError, match=words) as raised:
        api.create_memory(store, path="/a.md", content="a")
    assert not isinstance(raised.value, errors.Refused | errors.Passing)
    assert len(sandbox.calls) == 1


@pytest.mark.parametrize("status", [400, 429])
def test_the_error_code_outranks_the_status(api, sandbox, store, status):
    sandbox.faults.append(Fault(status=status, retry_after=0, error_code="enforced_spend_limit_reached"))
    with pytest.raises(errors.SpendCap):
        api.store(store)


def test_an_unknown_error_code_leaves_a_plain_refusal(api, sandbox, store):
    sandbox.faults.append(Fault(status=400, error_code="something_new"))
    with pytest.raises(errors.Refused) as raised:
        api.store(store)
    assert raised.value.code == "something_new"


def test_a_time_without_a_zone_is_read_as_utc(workspace, store):
    data = workspace.stores()[0] | {"created_at": "2027-01-01T10:00:00"}
    assert records.Store.parse(data).created_at.tzinfo == UTC


def test_a_record_with_an_empty_id_is_not_usable(workspace, store):
    with pytest.raises(ValueError, match="id"):
        records.Store.parse(workspace.stores()[0] | {"id": ""})


@pytest.mark.parametrize("store_id", ["", ".", ".."])
def test_an_id_that_would_name_another_endpoint_is_never_sent(api, sandbox, store_id):
    with pytest.raises(errors.ApiError, match="id is empty"):
        api.delete_store(store_id)
    assert sandbox.calls == []


def test_a_command_says_that_a_store_id_is_empty(store):
    ran = command("sync", "--store", "")
    assert ran.code != 0
    assert "id is empty" in ran.err
