import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import parsedate_to_datetime

import pytest
import requests

from console.api.limits import AGENTS_BETA, MEMORY_BETA
from console.sandbox import Sandbox, api_key_id
from tests.sandbox.helpers import HEADERS, KEY, ids, raw_bytes, sha

STORES = "/v1/memory_stores"


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        (STORES, {"authorization": None, "x-api-key": "any", "anthropic-version": "2023-06-01"}, 200),
        (STORES, {"authorization": None}, 401),
        (STORES, {"anthropic-version": None}, 400),
        (STORES, {"anthropic-beta": None}, 400),
        (STORES, {"anthropic-beta": f"{MEMORY_BETA},{AGENTS_BETA}"}, 400),
        ("/v1/sessions", {}, 400),
        ("/v1/dreams", {"anthropic-beta": AGENTS_BETA}, 400),
        ("/v1/nothing", {}, 404),
    ],
)
def test_the_key_version_and_beta_are_checked(http, path, headers, status):
    assert http("GET", path, headers=headers).status_code == status


@pytest.mark.parametrize(
    "query", ["limit=0", "limit=101", "limit=x", "page=x", "page=é", "created_at[gte]=2026-01-01", "limt=1"]
)
def test_a_bad_query_gets_an_error_that_carries_the_request_id(http, query):
    reply = http("GET", f"{STORES}?{query}")
    assert (reply.status_code, reply.json()["error"]["type"]) == (400, "invalid_request_error")
    assert reply.json()["request_id"] == reply.headers["request-id"]


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b"{}", b"\xff", b'{"name": "\\ud800"}', b'{"name": "a", "at": 1}']
)
def test_a_bad_body_is_a_400(http, body):
    assert http("POST", STORES, data=body).status_code == 400


def test_a_body_without_a_length_is_refused_and_the_next_call_is_served(http):
    headers = {"transfer-encoding": "chunked"}
    assert http("POST", STORES, headers=headers).status_code == 400
    assert http("GET", STORES).ok


def test_a_required_key_or_workspace_shuts_out_the_rest(box, http):
    box.quirks.required_key, box.quirks.required_workspace = KEY, "wrkspc_1"
    assert http("GET", STORES, headers={"authorization": "Bearer other"}).status_code == 401
    assert http("GET", STORES).status_code == 400
    assert http("GET", STORES, headers={"anthropic-workspace-id": "wrkspc_1"}).status_code == 200


def test_the_key_is_neither_stored_nor_logged(box, http, store_id, capfd):
    assert http("POST", f"{STORES}/{store_id}/memories", json={"path": "/a", "content": ""}).ok
    assert KEY.encode() not in raw_bytes(box)
    assert api_key_id(KEY) != api_key_id("other")
    assert capfd.readouterr() == ("", "")


def test_the_date_header_follows_the_servers_clock(box, http):
    box.quirks.clock_offset = -3600
    date = parsedate_to_datetime(http("GET", STORES).headers["date"])
    assert date.timestamp() == pytest.approx(time.time() - 3600, abs=10)


def test_calls_are_recorded_only_on_request(box, http):
    http("GET", STORES)
    box.record = True
    http("GET", f"{STORES}?limit=5")
    (call,) = box.calls
    assert (call.method, call.path, call.query, call.status) == ("GET", STORES, {"limit": "5"}, 200)
    assert call.headers["Anthropic-Beta"] == MEMORY_BETA


def test_a_restart_keeps_the_address_and_the_data(box, http, store_id):
    assert http("GET", STORES).ok
    box.stop()
    with pytest.raises(requests.ConnectionError):
        http("GET", STORES)
    box.start()
    assert ids(http("GET", STORES).json()["data"]) == [store_id]


def test_of_racing_writers_exactly_one_wins_even_across_two_servers(box, w, store_id):
    path = f"{STORES}/{store_id}/memories/{w.create_memory(store_id, '/a', 'start')['id']}"
    precondition = {"type": "content_sha256", "content_sha256": sha("start")}

    def write(number):
        body = {"content": str(number), "precondition": precondition}
        with requests.Session() as session:
            session.trust_env = False
            return session.post((box, twin)[number % 2].url + path, json=body, headers=HEADERS).status_code

    with Sandbox(box.db_path) as twin, ThreadPoolExecutor(16) as pool:
        assert sorted(pool.map(write, range(16))) == [200] + [409] * 15


def test_a_failed_bulk_load_leaves_nothing(w):
    with pytest.raises(ZeroDivisionError), w.bulk():
        w.create_store("Half done")
        raise ZeroDivisionError
    assert w.stores() == []


def test_replies_name_a_workspace_that_belongs_to_the_file(box, w, sdk, http, tmp_path):
    assert sdk.memory_stores.with_raw_response.list().workspace_id == w.id
    assert http("GET", f"{STORES}/memstore_missing").headers["anthropic-workspace-id"] == w.id
    with Sandbox(box.db_path) as same, Sandbox(tmp_path / "other.sqlite3") as other:
        assert same.workspace.id == w.id
        assert other.workspace.id != w.id
    box.quirks.workspace_header = False
    assert "anthropic-workspace-id" not in http("GET", STORES).headers
