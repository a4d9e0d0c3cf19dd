import csv
import io

import pytest

from console.findings import scanning
from console.findings import services as findings
from console.inventory import counting
from console.models import Finding, FoundValue, Rule, Store, Verdict
from console.models.findings import Action
from tests.cleanup.helpers import apply, undo
from tests.support import contents, synced, text_of
from tests.writers import ago

ANN = "ann.lee@fastmail.com"
BO = "bo.berg@posteo.de"
CY = "cy.dunn@proton.me"


@pytest.fixture
def second(workspace, store):
    """Two stores. Ann is in both, Bo was edited out five days ago, and Cy's memory was deleted."""
    second = workspace.create_store("Sales")["id"]
    workspace.create_memory(store, "/ann.md", f"Write to {ANN} or {ANN.upper()}", at=ago(days=100))
    workspace.create_memory(second, f"/{ANN}", "A customer", at=ago(days=2))
    workspace.create_memory(second, "/plain.md", "Nothing", at=ago(days=100))
    bo = workspace.create_memory(store, "/bo.md", f"Mail {BO}", at=ago(days=20))
    workspace.update_memory(store, bo["id"], content="No mail", at=ago(days=5))
    cy = workspace.create_memory(store, "/cy.md", f"Mail {CY}", at=ago(days=10))
    workspace.delete_memory(store, cy["id"], at=ago(days=8))
    synced(full=True)
    scanning.finish()
    return second


def email_row(client):
    rows = csv.DictReader(io.StringIO(client.get("/inventory/export/").content.decode("utf-8-sig")))
    return next(row for row in rows if row["kind"] == "email")


def test_the_page_and_the_file_count_values_memories_and_stores(viewer, second):
    assert "Covers 2 of 2 stores" in text_of(viewer.get("/inventory/"))
    shown = text_of(viewer.get("/inventory/kinds/email/"))
    assert "1 value in 2 memories, 2 stores 2 values in 2 memories, 1 store 2 only in history" in shown
    row = email_row(viewer)
    counts = [
        row[f"{when}_{what}"] for when in ("current", "history") for what in ("values", "memories", "stores")
    ]
    assert counts == ["1", "2", "2", "2", "2", "1"]
    assert row["current_oldest"].startswith(str(ago(days=100).date()))
    assert row["coverage"] == "complete"
    assert "@" not in str(row) + shown


def test_the_trend_is_what_agents_could_read_each_day(second):
    trend = dict(counting.holding("email").trend)
    assert [trend[ago(days=days).date()] for days in (30, 20, 10, 9, 8, 6, 5, 0)] == [1, 2, 3, 3, 2, 2, 1, 1]


def test_expected_values_count_and_dismissed_ones_do_not(editor, second):
    Rule.objects.create(kind="email", action=Action.EXPECTED, actor=editor.user.actor)
    Finding.objects.update(stale=True)
    scanning.finish()
    bo = FoundValue.objects.get(digest=scanning.digest("email", BO))
    findings.decide(bo.id, Verdict.State.DISMISSED, by=editor.user)
    row = email_row(editor)
    assert (row["current_values"], row["history_values"], row["expected_values"]) == ("1", "1", "2")


def test_an_unread_store_or_an_unscanned_text_makes_it_incomplete(viewer, workspace, second):
    workspace.create_memory(second, "/new.md", "New")
    synced()
    assert "yet to be scanned" in text_of(viewer.get("/inventory/"))
    assert email_row(viewer)["coverage"] == "incomplete"
    scanning.finish()
    Store.objects.filter(id=second).update(error="The API refused.")
    assert "Incomplete: 1 of 2 stores covered" in text_of(viewer.get("/inventory/"))
    assert email_row(viewer)["coverage"] == "incomplete"


@pytest.mark.parametrize(
    ("kind", "days", "gone"),
    [("email", 30, {"/ann.md"}), ("email", 1, {"/ann.md", f"/{ANN}"}), ("any", 30, {"/ann.md", "/plain.md"})],
)
def test_prune_by_age_across_stores_and_undo(editor, workspace, store, second, kind, days, gone):
    def held():
        return contents(workspace, store) | contents(workspace, second)

    before = held()
    page = editor.post("/inventory/prune/", {"kind": kind, "older_than": days}, follow=True)
    assert held() == before
    result = apply(editor, page)
    assert "Finished." in text_of(result)
    assert before.keys() - held().keys() == gone
    apply(editor, undo(editor, result))
    assert held() == before
