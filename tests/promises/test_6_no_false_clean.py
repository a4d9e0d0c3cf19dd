import json

import pytest

from console.mirror import sync
from console.sandbox import Fault
from tests.support import command, synced, text_of


@pytest.fixture
def unreadable(sandbox, workspace, store):
    broken = workspace.create_store("Broken store")["id"]
    synced()
    workspace.create_memory(broken, "/a.md", "Ann Lee")
    sandbox.faults.append(Fault("GET", f"{broken}/memory_versions", status=500, times=None))
    return broken


def test_search_names_the_store_that_it_could_not_read(viewer, unreadable):
    sync.run()
    page = text_of(viewer.post("/search/", {"q": "Ann Lee"}, follow=True))
    assert "Incomplete: 1 of 2 stores covered" in page
    assert "Broken store (failing)" in page


def test_search_says_incomplete_before_the_stores_are_listed(viewer):
    assert "Incomplete" in text_of(viewer.post("/search/", {"q": "Ann Lee"}, follow=True))


@pytest.mark.parametrize("args", [["sync"], ["search"], ["erase", "--reference", "R-1"]])
def test_a_command_exits_1_and_names_the_store(unreadable, args):
    ran = command(*args, stdin="Ann Lee")
    assert ran.code == 1
    assert f"Incomplete: {unreadable}" in ran.err


def test_a_receipt_is_incomplete_and_names_the_store(unreadable):
    ran = command("erase", "--reference", "R-1", "--apply", "--json", stdin="Ann Lee")
    receipt = json.loads(ran.out)
    assert (ran.code, receipt["status"], receipt["statement"]) == (1, "incomplete", "")
    assert [item["store_id"] for item in receipt["unread_stores"]] == [unreadable]


def test_a_receipt_is_incomplete_if_only_the_full_reading_failed(sandbox, store):
    synced()
    sandbox.faults.append(Fault("GET", "/memories$", status=500, times=None))
    assert command("erase", "--reference", "R-1", "--apply", stdin="Ann Lee").code == 1


def test_a_receipt_is_incomplete_if_the_stores_could_not_be_listed(sandbox, store):
    synced()
    sandbox.faults.append(Fault("GET", "memory_stores$", status=500, times=None))
    assert command("erase", "--reference", "R-1", "--apply", stdin="Ann Lee").code == 1


def test_a_mistyped_store_is_not_clean(store):
    assert (
        command("erase", "--reference", "R-1", "--apply", "--store", "memstore_nope", stdin="Ann Lee").code
        == 1
    )
