"""The check tells each way in which the sandbox can differ, and whether that matters."""

from dataclasses import fields

import pytest

from console.api_check import services, trial
from console.sandbox import Fault
from console.sandbox.quirks import Quirks
from tests.support import command

# Each switch, with a value, and every verdict other than "agreed" that it leads to.
NOTICED = [
    ("refusal_status", 409, {"current_version": "differs"}),
    ("redact_twice_fails", True, {"twice": "differs"}),
    ("deleted_versions_redactable", False, {"deletion_record": "differs"}),
    ("updated_at_early", True, {"memory_times": "differs"}),
    ("conflict_details", False, {"taken_paths": "differs"}),
    ("listing_skips_renamed", True, {"rename_while_listing": "differs"}),
    ("short_pages", True, {"memory_pages": "differs"}),
    ("dreams_enabled", False, {"dreams": "differs"}),
    ("workspace_header", False, {"workspace_header": "differs"}),
    ("clock_offset", 3600, {"clocks": "differs"}),
    ("clock_offset", -3600, {"clocks": "unsafe"}),
    ("ignores_preconditions", True, {"stale_update": "unsafe", "stale_delete": "unsafe"}),
    ("heads_redactable", True, {"current_version": "unsafe"}),
    ("ignores_time_filters", True, {"time_filters": "unsafe"}),
    (
        "redaction_keeps_text",
        True,
        {"old_version": "unsafe", "deletion_record": "unsafe", "archived_store": "unsafe"},
    ),
]
TESTED_APART = {"listing_lag", "capacity", "required_key", "required_workspace"}
# These need a version that is 30 days old, a session or a dream. The result says that they are not tried.
OUT_OF_REACH = {
    "expire_on_delete",
    "expire_on_update",
    "heads_expire",
    "dreams_fail",
    "dreams_held",
    "strict_session_updates",
    "mount_root",
}


def disagreements():
    results = services.latest().check.results
    return {result["name"]: result["verdict"] for result in results if result["verdict"] != "agreed"}


def test_every_switch_is_accounted_for():
    covered = {switch for switch, _, _ in NOTICED} | TESTED_APART | OUT_OF_REACH
    assert covered == {field.name for field in fields(Quirks)}


@pytest.mark.parametrize(("switch", "value", "expected"), NOTICED)
def test_a_switch_is_noticed(sandbox, switch, value, expected):
    setattr(sandbox.quirks, switch, value)
    ran = command("check_api", "--apply")
    assert disagreements() == expected
    unsafe = "unsafe" in expected.values()
    assert ran.code == int(unsafe)
    assert ("Makes the console unsafe" in ran.out) == unsafe
    assert sandbox.workspace.stores() == []


def test_a_late_listing_is_waited_for(sandbox):
    def pass_time():
        sandbox.quirks.clock_offset += 20

    sandbox.quirks.listing_lag = 10
    sandbox.faults.append(Fault(path="/memory_versions$", times=None, after=pass_time))
    assert command("check_api", "--apply").code == 0
    assert disagreements() == {"listing_lag": "differs"}


def test_a_listing_later_than_a_catch_up_looks_back_is_unsafe(sandbox, monkeypatch):
    monkeypatch.setattr(trial, "LONGEST_LAG_SECONDS", 0.2)
    sandbox.quirks.listing_lag = 3600
    assert command("check_api", "--apply").code == 1
    found = disagreements()
    assert found.pop("listing_lag") == "unsafe"
    assert set(found.values()) == {"untried"}


def test_a_store_that_fills_up_makes_the_result_incomplete(sandbox):
    sandbox.quirks.capacity = 5
    ran = command("check_api", "--apply")
    assert ran.code == 1
    assert "The store may be full" in ran.out
    assert set(disagreements().values()) == {"untried"}


@pytest.mark.parametrize("switch", ["required_key", "required_workspace"])
def test_a_key_that_is_refused_proves_nothing(sandbox, switch):
    setattr(sandbox.quirks, switch, "another")
    ran = command("check_api", "--apply")
    assert ran.code == 1
    assert "Incomplete" in ran.out
    assert "may remain" not in ran.err
