"""A hold shows wherever its store or memory does."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from console import worker
from console.plans import executor
from console.plans.draft import Draft
from tests.holds.helpers import hold, release
from tests.plans.building import delete
from tests.support import SYSTEM, synced, text_of, url_of


@pytest.fixture
def memory(workspace, store, session):
    made = workspace.create_memory(store, "/a.md", "Card 4111 1111 1111 1111, for refunds", session)
    synced()
    worker.once(worker.Phase.SYNC, worker.Phase.ANALYSE)
    return made


PAGES = {
    "stores": lambda client, memory: client.get("/stores/"),
    "store": lambda client, memory: client.get(f"/stores/{memory['memory_store_id']}/"),
    "tree": lambda client, memory: client.get(f"/stores/{memory['memory_store_id']}/tree/"),
    "memory": lambda client, memory: client.get(url_of(memory)),
    "search": lambda client, memory: client.post("/search/", {"q": "refunds"}, follow=True),
    "inbox": lambda client, memory: client.get("/review/"),
    "findings": lambda client, memory: client.get("/findings/"),
    "preview": lambda client, memory: client.get(
        executor.propose(Draft("bulk", [delete("/a.md")]), by=SYSTEM).get_absolute_url()
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_shows_the_hold_until_it_is_released(editor, store, memory, name):
    held = hold(store, memory["id"])
    page = PAGES[name](editor, memory)
    assert "legal hold" in text_of(page).lower() and "LIT-7" in page.text
    release(held)
    assert "LIT-7" not in PAGES[name](editor, memory).text


def test_a_list_asks_about_holds_once_however_many_rows_it_has(viewer, workspace):
    for number in range(20):
        hold(workspace.create_store(f"Store {number}")["id"])
    synced()
    with CaptureQueriesContext(connection) as queries:
        assert text_of(viewer.get("/stores/")).count("Legal hold") == 20
    assert sum("console_heldplace" in query["sql"] for query in queries) == 1
