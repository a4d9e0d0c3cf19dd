import csv
import io

from console.erasure import cases, reach, runner
from console.models import AuditEvent, Store
from console.sandbox import Fault
from tests.support import synced, text_of
from tests.writers import ago


def export(client, **fields):
    response = client.post("/review/export/", fields)
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))


def test_the_file_says_who_changed_what_agents_included(compliance, workspace, agent, other, session):
    other.put("/old.md", "Before", at=ago(days=9))
    agent.put("/old.md", "Private words")
    agent.delete("/old.md")
    workspace.update_store(agent.store, name="=HYPERLINK(1)")
    synced()
    compliance.get(f"/sessions/{session}/")
    rows = export(compliance, since=ago(days=2).date())
    assert [(row["change"], row["path"], row["author"]) for row in rows] == [
        ("modified", "/old.md", "Support agent"),
        ("deleted", "/old.md", "Support agent"),
    ]
    assert rows[0]["store"] == "'=HYPERLINK(1)"
    assert "Private words" not in str(rows)
    assert [row["change"] for row in export(compliance, author=session)] == ["modified", "deleted"]
    assert AuditEvent.objects.filter(action="export", detail="changes", store_id=agent.store).count() == 2


def test_a_path_redacted_elsewhere_or_unchecked_is_left_out(compliance, sandbox, workspace, agent):
    first = agent.put("/ida-lund.md", "text")
    agent.rename("/ida-lund.md", "/note.md")
    synced()
    workspace.redact(agent.store, first)
    sandbox.faults.append(Fault(status=500, times=None))
    assert [row["path"] for row in export(compliance)] == ["(path not checked)", "/note.md"]
    sandbox.faults.clear()
    assert [(row["path"], row["note"]) for row in export(compliance)] == [("", "Redacted"), ("/note.md", "")]


def test_the_file_names_a_store_that_was_not_read(compliance, store):
    synced()
    Store.objects.update(error="It failed.")
    [row] = export(compliance)
    assert (row["store"], row["note"][:10]) == ("Support desk", "Incomplete")


def test_a_date_that_cannot_be_read_is_refused(compliance):
    assert "year-month-day" in text_of(compliance.post("/review/export/", {"since": "last week"}))


def test_an_erasure_lists_the_file(compliance, agent):
    agent.put("/jo-bloggs.md", "Jo Bloggs called")
    synced()
    export(compliance)
    case = cases.open_text_case(reference="R-1", terms="Jo Bloggs", scope=[], by=compliance.user.actor)
    runner.finish([case])
    [listed] = reach.exports(case)
    assert (listed["store_id"], listed["kind"], listed["certain"]) == (agent.store, "list of changes", False)
