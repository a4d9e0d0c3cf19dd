import csv
import html
import io
import json
import re
from datetime import UTC, datetime

import pytest
from django.db import DatabaseError, connections

from console import audit_log
from console.audit import queries
from console.models import AuditEvent, User
from tests.accounts.helpers import logged
from tests.audit.helpers import add, exported, shown
from tests.erasure.roeder import open_request
from tests.support import submit, synced, text_of, url_of

MONDAY, TUESDAY = datetime(2026, 3, 2, 23, 59, tzinfo=UTC), datetime(2026, 3, 3, tzinfo=UTC)


def test_a_change_reads_as_one_line_with_names_that_the_log_does_not_hold(
    compliance, editor, workspace, store
):
    memory = workspace.create_memory(store, "/customers/acme.md", "old")
    synced()
    submit(editor, editor.get(url_of(memory, "edit/")), content="new")
    submit(editor, editor.get(f"/stores/{store}/memories/new/"), path="/b.md", content="b")
    page = compliance.get("/audit/?action=all-changes")
    [(request_id,)] = logged("request_id", action="update", outcome="done")
    assert len(shown(page)) == 2
    assert "editor-person Changed a memory /customers/acme.md in Support desk" in text_of(page)
    assert f"Done {request_id}" in text_of(page)
    assert request_id.startswith("req_")
    assert not re.search("acme|Support|editor-person", str(list(AuditEvent.objects.values())))

    audit_log.record("system:root", "view", store_id="memstore_gone", memory_id="mem_gone")
    assert "Viewed mem_gone in memstore_gone (gone)" in text_of(compliance.get("/audit/"))


def test_a_start_is_shown_only_while_it_has_no_outcome(compliance):
    step = {"action": "delete", "plan_id": "p"}
    add(**step, step_id=1, outcome="started")
    killed_step = add(**step, step_id=2, outcome="started")
    failed = add(**step, step_id=1, outcome="failed")
    killed_export = add(action="export", outcome="started")
    add(action="export", outcome="started")
    done = add(action="export")
    page = compliance.get("/audit/")
    assert shown(page) == [done, killed_export, failed, killed_step]
    assert "Tried to delete a memory No outcome recorded" in text_of(page)


def test_a_list_of_changes_is_not_the_outcome_of_a_killed_export(compliance):
    killed = add(action="export", outcome="started")
    changes = add(action="export", detail="changes")
    assert shown(compliance.get("/audit/")) == [changes, killed]


def test_each_filter_narrows_the_page_and_the_export_and_puts_only_ids_in_the_url(compliance):
    ada = add("user:7", "redact", store_id="memstore_a", reference="Jo Bloggs 1", at=MONDAY)
    root = add("system:jdoe", "search", store_id="memstore_b", at=TUESDAY)
    for fields, expected in [
        ({"person": "user:7"}, [ada]),
        ({"person": root}, [root]),
        ({"action": "all-reading"}, [root]),
        ({"action": "redact"}, [ada]),
        ({"store": "memstore_b", "store_name": "Bloggs"}, [root]),
        ({"reference": " Jo Bloggs 1 "}, [ada]),
        ({"until": "2026-03-02"}, [ada]),
        ({"since": "2026-03-03", "until": "2026-03-03"}, [root]),
        ({"person": "user:7", "action": "search"}, []),
    ]:
        url = compliance.post("/audit/", fields).url
        page = compliance.get(url)
        assert shown(page) == expected, fields
        links = re.findall(r'(?:href|option value)="([^"]*)', page.content.decode())
        assert not re.search("Bloggs|jdoe", " ".join([url, *links]))
        lines = exported(compliance, f"{url.partition('?')[2]}&format=jsonl").splitlines()
        assert [json.loads(line)["id"] for line in lines] == expected
    assert "Nothing has this reference" in text_of(compliance.post("/audit/", {"reference": "other"}))


@pytest.mark.parametrize(
    "query",
    ["since=soon", "before=x", "reference=99", "person=%00", "person=user:x", "person=user:²", "store=%00"],
)
def test_a_mistyped_url_is_not_a_server_error(compliance, query):
    add(store_id="memstore_a")
    assert compliance.get(f"/audit/?{query}").status_code in (200, 404)


@pytest.mark.parametrize("action", ["", "all-changes"])
def test_paging_and_export_lose_and_repeat_no_row_of_one_instant(compliance, monkeypatch, action):
    monkeypatch.setattr(queries, "_EXPORT_BATCH", 7)
    steps = [{"action": ("update", "create")[n % 2], "step_id": n, "at": MONDAY} for n in range(1, 121)]
    starts = [add(**step, outcome="started") for step in steps]
    ends = [add(**step) for step in steps]
    oldest = add(action="delete", at=MONDAY.replace(hour=1))
    seen, query = [], ["", f"?action={action}"]
    while query:
        page = compliance.get(f"/audit/{html.unescape(query[1])}")
        seen += shown(page)
        query = re.search(r'href="([^"]+)">Older', page.content.decode())
    assert seen == [*ends[::-1], oldest]
    rows = csv.DictReader(io.StringIO(exported(compliance, f"format=csv&until=2026-12-31&action={action}")))
    assert [int(row["id"]) for row in rows] == [oldest, *starts, *ends]


def test_an_export_is_safe_in_a_spreadsheet_and_is_itself_recorded(compliance):
    User.objects.update(username="=1+1")
    add(compliance.user.actor, "redact", reference="@SUM(A1)\x1b[2J", request_id="req_1", at=MONDAY)
    first, own = csv.DictReader(io.StringIO(exported(compliance, "format=csv")))
    assert (first["person"], first["at"], first["request_id"]) == ("'=1+1", MONDAY.isoformat(), "req_1")
    assert first["reference"].startswith("'@SUM")
    assert "\x1b" not in first["reference"]
    assert (own["action"], own["actor"], own["detail"]) == ("export_audit", compliance.user.actor, "csv")
    assert "csv or jsonl" in text_of(compliance.get("/audit/export/?format=xls"))


def test_hostile_words_stay_text(compliance):
    User.objects.update(username="<img src=x>")
    add(compliance.user.actor, reference="<img src=x>", target="<img src=x>", store_id='"><img src=x>')
    assert b"<img" not in compliance.get("/audit/").content


def test_the_database_itself_refuses_to_change_or_remove_a_row(sandbox):
    row = add()
    connection = connections[AuditEvent.objects.db]
    overwrite = {
        "sqlite": "INSERT OR REPLACE INTO console_auditevent SELECT * FROM console_auditevent",
        "postgresql": "TRUNCATE console_auditevent",
    }[connection.vendor]
    for statement in (
        "UPDATE console_auditevent SET actor = ''",
        "DELETE FROM console_auditevent",
        overwrite,
    ):
        with pytest.raises(DatabaseError, match="append-only"), connection.cursor() as cursor:
            cursor.execute(statement)
    assert logged("id", "actor") == [(row, "system:root")]


def test_a_row_says_which_kind_of_request_or_export_it_was_and_when_the_console_acted_itself(compliance):
    open_request(compliance, "/erasures/new/?type=access")
    add(actor="system:watch", action="export", detail="changes")
    said = text_of(compliance.get("/audit/"))
    assert "compliance-person Access request see the request Opened DSR-12" in said
    assert "The console (watch) Exported the list of changes Done" in said
    assert "command line" not in said
