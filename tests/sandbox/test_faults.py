import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import anthropic
import pytest
import requests

from console.sandbox import Fault

STORES = "/v1/memory_stores"


def test_a_fault_skips_then_strikes_only_matching_calls(box, http):
    box.faults.append(Fault(method="GET", path=r"stores$", status=529, skip=1, times=2))
    assert http("POST", STORES, json={"name": "A"}).ok
    assert [http("GET", STORES).status_code for _ in range(4)] == [200, 529, 529, 200]


def test_faults_take_turns_and_one_without_a_count_never_ends(box, http):
    box.faults += [Fault(status=500), Fault(status=503, times=None)]
    assert [http("GET", STORES).status_code for _ in range(4)] == [500, 503, 503, 503]


def test_a_rate_limit_carries_its_type_and_headers(box, http):
    box.faults.append(Fault(status=429, retry_after=0, should_retry=False))
    reply = http("GET", STORES)
    assert reply.json()["error"]["type"] == "rate_limit_error"
    assert (reply.headers["retry-after"], reply.headers["x-should-retry"]) == ("0", "false")


def test_a_gateway_answers_with_html_or_a_redirect(box, http):
    box.faults += [Fault(html=True), Fault(redirect_to=f"{box.url}/elsewhere")]
    page, redirect = http("GET", STORES), http("GET", STORES)
    assert (page.status_code, page.headers["content-type"]) == (502, "text/html")
    assert (redirect.status_code, redirect.headers["location"]) == (307, f"{box.url}/elsewhere")


@pytest.mark.parametrize(("drop", "written"), [("before", 0), ("after", 1)])
def test_a_connection_drops_before_or_after_the_write(box, w, http, drop, written):
    box.faults.append(Fault(drop=drop))
    with pytest.raises(requests.ConnectionError):
        http("POST", STORES, json={"name": "A"})
    assert len(w.stores()) == written


@pytest.mark.parametrize("apply", [False, True])
def test_an_error_may_hide_a_write_that_happened(box, w, http, apply):
    box.faults.append(Fault(status=500, apply=apply))
    assert http("POST", STORES, json={"name": "A"}).status_code == 500
    assert bool(w.stores()) == apply


def test_a_hook_runs_just_before_the_call(box, w, http):
    box.faults.append(Fault(hook=lambda: w.create_store("Just in time")))
    assert http("GET", STORES).json()["data"][0]["name"] == "Just in time"


def test_latency_and_delay_add_up(box, http):
    box.latency = 0.05
    box.faults.append(Fault(delay=0.05))
    started = time.monotonic()
    assert http("GET", STORES).ok
    assert time.monotonic() - started >= 0.1


def test_a_hook_runs_after_the_call_and_before_its_reply(box, w, http):
    box.faults.append(Fault(after=lambda: w.create_store("Too late")))
    assert http("GET", STORES).json()["data"] == []
    assert len(w.stores()) == 1


@pytest.mark.parametrize(
    ("cause", "status", "error_code"),
    [
        ("cmek_key_disabled", 400, "cmek_key_disabled"),
        ("organization_on_hold", 400, "organization_on_hold"),
        ("spend_limit", 400, None),
        ("spend_cap", 429, "enforced_spend_limit_reached"),
        ("billing", 402, None),
    ],
)
def test_a_blocked_organisation_is_refused_until_the_block_is_lifted(box, sdk, cause, status, error_code):
    block = Fault.block(cause)
    box.faults.append(block)
    for _ in range(2):
        with pytest.raises(anthropic.APIStatusError) as caught:
            sdk.memory_stores.list()
        assert caught.value.status_code == status
        assert caught.value.body["error"].get("details", {}).get("error_code") == error_code
        assert "retry-after" not in caught.value.response.headers
    block.lift()
    assert sdk.memory_stores.list().data == []


def test_a_silent_outage_holds_calls_until_it_is_lifted(box, w, http):
    arrived = Event()
    outage = Fault(silent=True, times=None, hook=arrived.set)
    box.faults.append(outage)
    with pytest.raises(requests.ReadTimeout):
        http("POST", STORES, json={"name": "A"}, timeout=0.1)
    assert arrived.wait(5)
    arrived.clear()
    with ThreadPoolExecutor() as pool:
        held = pool.submit(http, "GET", STORES)
        assert arrived.wait(5)
        outage.lift()
        assert isinstance(held.exception(), requests.ConnectionError)
    assert http("GET", STORES).json()["data"] == []
