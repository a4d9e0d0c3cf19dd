import time
from datetime import UTC, datetime

import anthropic
import pytest
import requests

from console import budget
from console.api import errors, limits, retrying
from console.api.client import items
from console.api.transport import Connection
from console.sandbox import Fault
from tests.support import writes


def test_each_endpoint_gets_its_own_beta_header(api, sandbox, store):
    for pages in (
        api.stores(),
        api.versions(store),
        api.sessions(),
        api.agents(),
        api.environments(),
        api.dreams(),
    ):
        list(pages)
    betas = [call.headers["anthropic-beta"] for call in sandbox.calls]
    assert betas == [limits.MEMORY_BETA] * 2 + [limits.AGENTS_BETA] * 3 + [limits.DREAMS_BETA]
    assert {call.headers["anthropic-version"] for call in sandbox.calls} == {"2026-10-21"}


def test_a_memory_goes_through_its_whole_life(api):
    store = api.create_store(name="Notes", description="", metadata={"team": "a"}).id
    first = api.create_memory(store, path="/a.md", content="one")
    second = api.update_memory(store, first.id, expected_sha=first.sha, content="two", path="/b.md")
    assert api.memory(store, first.id) == second
    assert api.redact_version(store, first.head_id).path is None
    api.delete_memory(store, first.id, expected_sha=second.sha)
    assert [v.operation for v in items(api.versions(store))] == ["deleted", "modified", "created"]
    assert api.update_store(store, {"metadata": {"team": None}}).metadata == {}
    assert api.archive_store(store).archived_at
    api.delete_store(store)
    with pytest.raises(errors.NotFound):
        api.store(store)


def test_short_and_empty_pages_do_not_end_a_list(api, sandbox, workspace, store):
    made = {workspace.create_memory(store, f"/{n}.md", "x")["id"] for n in range(70)}
    sandbox.quirks.short_pages = True
    assert {memory.id for memory in items(api.memories(store, full=True))} == made


def test_conflicts_have_their_own_types(api, store):
    first = api.create_memory(store, path="/a", content="one")
    with pytest.raises(errors.PathTaken) as taken:
        api.create_memory(store, path="/a/secret-name.md", content="")
    assert taken.value.memory_id == first.id
    assert taken.value.request_id
    assert "secret-name" not in str(taken.value)
    with pytest.raises(errors.Changed):
        api.update_memory(store, first.id, expected_sha="0" * 64, content="two", path=None)


@pytest.mark.parametrize(
    "fault", [{"status": 408}, {"status": 500}, {"status": 529}, {"html": True}, {"drop": "before"}]
)
def test_a_read_is_tried_again_after_a_passing_fault(api, sandbox, store, fault):
    sandbox.faults.append(Fault(times=2, **fault))
    assert api.store(store).name == "Support desk"


@pytest.mark.parametrize("fault", [{"drop": "after"}, {"status": 500, "apply": True, "should_retry": True}])
def test_a_write_whose_reply_was_lost_is_not_repeated(api, sandbox, fault):
    sandbox.faults.append(Fault("POST", **fault))
    with pytest.raises(errors.Unavailable):
        api.create_store(name="Once", description="", metadata={})
    assert len(writes(sandbox)) == 1


def test_retry_after_is_honoured_by_every_caller(api, sandbox, store):
    sandbox.faults.append(Fault(status=429, retry_after=0.3))
    began = time.monotonic()
    api.store(store)
    assert time.monotonic() - began >= 0.3
    sandbox.faults.append(Fault(status=429, retry_after=50))
    for _ in range(2):
        with pytest.raises(errors.RateLimited):
            budget.get_client().store(store)
    assert len(sandbox.calls) == 3


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ({"status": 429}, errors.SpendCap),
        ({"status": 500, "should_retry": False}, errors.Unavailable),
        ({"status": 401}, errors.BadKey),
        ({"status": 403}, errors.Forbidden),
    ],
)
def test_what_will_not_pass_is_not_tried_again(api, sandbox, store, fault, error):
    sandbox.faults.append(Fault(**fault))
    with pytest.raises(error):
        api.store(store)
    assert len(sandbox.calls) == 1


def test_the_server_can_ask_for_a_retry(api, sandbox, store):
    sandbox.faults.append(Fault(status=409, should_retry=True))
    assert api.store(store).id == store


def test_a_gateways_404_is_not_taken_for_a_deletion(api, sandbox, store):
    sandbox.faults.append(Fault(status=404, html=True, times=None))
    with pytest.raises(errors.Unavailable):
        api.store(store)


def test_a_redirect_is_not_followed(api, sandbox, store):
    sandbox.faults.append(Fault(redirect_to=f"{sandbox.url}/v1/memory_stores"))
    with pytest.raises(errors.Redirected):
        api.store(store)
    assert len(sandbox.calls) == 1


def test_a_server_that_is_down_is_unreachable(api, sandbox):
    sandbox.stop()
    with pytest.raises(errors.Unreachable):
        api.create_store(name="Never", description="", metadata={})


def test_plain_http_is_refused_off_loopback():
    with pytest.raises(ValueError, match="https"):
        Connection("http://api.example.com", "made-up")


def test_retry_after_may_be_a_date(api, sandbox, store):
    sandbox.faults.append(Fault(status=429, retry_after="Wed, 01 Jan 2020 00:00:00 GMT"))
    assert api.store(store).id == store


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after-ms": "1500.5", "retry-after": "2"}, 1.5005),
        ({"retry-after-ms": "soon", "retry-after": "2.5"}, 2.5),
        ({"retry-after-ms": "1e12"}, 3600),
        ({"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}, 3600),
        ({"retry-after": "Sat, 01 Jan 2000 00:00:00 GMT"}, 0),
        ({"retry-after": "soon"}, None),
    ],
)
def test_each_form_of_retry_after_is_read_and_bounded(headers, seconds):
    response = requests.Response()
    response.headers.update(headers)
    assert retrying.retry_after(response) == seconds


def test_requests_have_the_same_path_and_query_as_the_sdks(api, sandbox, workspace, store):
    memory = workspace.create_memory(store, "/a.md", "a")
    since = datetime(2026, 1, 1, tzinfo=UTC)
    beta = anthropic.Anthropic(base_url=sandbox.url, api_key="made-up-key", max_retries=0).beta
    next(api.stores())
    beta.memory_stores.list(limit=100, include_archived=True)
    api.memory(store, memory["id"])
    beta.memory_stores.memories.retrieve(memory["id"], memory_store_id=store, view="full")
    next(api.versions(store, full=True, since=since))
    beta.memory_stores.memory_versions.list(store, view="full", limit=20, created_at_gte=since)
    next(api.sessions(store_id=store, statuses=["idle"]))
    beta.sessions.list(limit=100, include_archived=True, memory_store_id=store, statuses=["idle"])
    sent = [(call.method, call.path, call.query) for call in sandbox.calls]
    assert len(sent) == 8 and sent[::2] == sent[1::2]
