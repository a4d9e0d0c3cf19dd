import csv
import io
import re
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone

from console import budget, worker
from console.memories import planners
from console.mirror import sessions
from console.models import AuditEvent, Erasure, Plan, Session, Store
from console.plans import executor
from console.sandbox import Fault
from tests.erasure.people import EMAIL, NAME, TERMS, after_the_worker, choice, finish, preview, spread, traces
from tests.support import (
    SYSTEM,
    contents,
    files_holding,
    history_of,
    submit,
    synced,
    text_of,
    url_of,
    write_versions,
    writes,
)


@pytest.fixture
def found(workspace):
    return spread(workspace)


def deleting(found):
    return {choice(found.named): "delete", choice(found.archived): "delete"}


def test_the_preview_shows_each_kind_of_match_and_changes_nothing(compliance, sandbox, workspace, found):
    workspace.set_session_status(found.session, "running")
    page = text_of(preview(compliance))
    assert writes(sandbox) == []
    for words in (
        "2 of 2 stores searched",
        "2 need your decision",
        "Ask [erased] first",
        "Its path holds a term",
        "(recommended)",
        "Earlier versions only",
        "Deleted just now",
        "1 near miss",
        "1 running session has",
    ):
        assert words in page


def test_named_and_archived_matches_require_a_choice(compliance, sandbox, workspace, found):
    page = submit(compliance, preview(compliance), do="erase")
    assert "still need your decision" in text_of(page)
    assert "not open" in text_of(submit(compliance, page, do="erase", **{choice(found.archived): "replace"}))
    assert writes(sandbox) == []
    assert "Complete. No listed term remains as of" in text_of(finish(compliance, page, **deleting(found)))
    assert traces(workspace) == []
    assert "Complete" in text_of(compliance.get("/erasures/"))


def test_a_snippet_that_loads_after_the_case_has_ended_says_so(compliance, found):
    page = preview(compliance)
    snippet = re.search(r'hx-get="([^"]+/versions/[^"]+)"', page.content.decode())[1]
    assert b"<mark" in compliance.get(snippet).content
    submit(compliance, page, do="stop")
    late = compliance.get(snippet, headers={"HX-Request": "true"})
    assert (late.status_code, text_of(late).strip()) == (200, "This preview has ended. Reload the page.")


def test_a_double_click_erases_once(compliance, found):
    page = preview(compliance)
    for _ in range(2):
        submit(compliance, page, do="erase", **deleting(found))
    assert Plan.objects.count() == 1


def test_lines_can_be_dropped_in_bulk(compliance, workspace, found):
    page = submit(compliance, preview(compliance), for_all="drop")
    assert "2 need your decision" in text_of(page)
    page = submit(compliance, page, for_all="recommended")
    assert "1 needs your decision" in text_of(page)
    finish(compliance, page, **{choice(found.archived): "leave"})
    assert contents(workspace, found.desk).keys() == {"/a.md", "/b.md", "/d.md"}
    assert contents(workspace, found.desk)["/a.md"] == "hello\r\n"


def test_a_hand_edit_is_merged_with_an_agents_write(compliance, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", f"{NAME}, the tall one\nmiddle\nend\n")
    url = preview(compliance).wsgi_request.path
    form = compliance.get(f"{url}matches/{choice(memory).removeprefix('choice-')}/edit/")
    assert "still holds a term" in text_of(submit(compliance, form))
    page = submit(compliance, form, content="A customer\r\nmiddle\r\nend\r\n")
    workspace.update_memory(store, memory["id"], content=f"{NAME}, the tall one\nmiddle\nend, says {EMAIL}\n")
    finish(compliance, page)
    assert history_of(workspace, memory) == [None, None, "A customer\nmiddle\nend, says [erased]\n"]


def test_someone_else_is_spared_and_counted(compliance, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", f"another {NAME}")
    finish(compliance, preview(compliance), **{choice(memory): "other"})
    receipt = compliance.get(f"{Erasure.objects.get().get_absolute_url()}receipt.json").json()
    assert (receipt["status"], receipt["ids"]["versions_of_someone_else"], traces(workspace)) == (
        "complete",
        ids,
        ids,
    )


def test_a_match_that_nobody_previewed_waits_for_a_new_preview(compliance, workspace, store):
    write_versions(workspace, store, "/a.md", NAME)
    page = preview(compliance)
    late = workspace.create_memory(store, "/late.md", NAME)
    second = finish(compliance, page)
    assert "New matches appeared" in text_of(second)
    finish(compliance, page)
    assert traces(workspace) == [late["memory_version_id"]]
    receipt = after_the_worker(compliance, submit(compliance, second, do="stop").wsgi_request.path)
    assert "Incomplete" in text_of(receipt)
    assert "nobody has decided" in text_of(receipt)


def test_deleting_a_store_waits_for_an_admin(compliance, admin, sandbox, workspace, store):
    own = workspace.create_store(NAME)["id"]
    waiting = finish(compliance, preview(compliance), **{choice(own): "delete"})
    assert "Waiting for an admin" in text_of(waiting)
    assert "admin role" in text_of(submit(compliance, waiting, do="approve"))
    assert writes(sandbox) == []

    assert "Erasures that wait for an admin: 1" in text_of(admin.get("/stores/"))
    page = admin.get("/erasures/approvals/", follow=True)
    receipt = after_the_worker(admin, submit(admin, page, do="approve").wsgi_request.path)

    assert "compliance-person, and admin-person as admin" in text_of(receipt)
    assert [kept["id"] for kept in workspace.stores()] == [store]


def test_an_admin_approves_only_the_choices_that_they_saw(compliance, admin, sandbox, workspace):
    own = workspace.create_store(NAME)["id"]
    waiting = finish(compliance, preview(compliance), **{choice(own): "delete"})
    seen = admin.get(waiting.wsgi_request.path)
    finish(compliance, submit(compliance, waiting, do="send-back"))
    assert "changed after you opened" in text_of(submit(admin, seen, do="approve"))
    assert writes(sandbox) == []


def test_a_term_that_matches_much_gets_a_warning(compliance, workspace, store):
    for number in range(30):
        workspace.create_memory(store, f"/{number}.md", "Will call back")
    page = preview(compliance, f"{NAME}\nWill")
    assert "Term 2 matches 30 memories" in text_of(page)
    assert "Page 2" in text_of(submit(compliance, page, page="2"))


def test_the_download_has_matches_with_dates_and_authors_and_named_memories_whole(
    compliance, sandbox, workspace, found
):
    page = preview(compliance)
    workspace.redact(found.desk, found.deleted["memory_version_id"])
    archive = zipfile.ZipFile(io.BytesIO(submit(compliance, page, do="download").content))
    rows = list(csv.DictReader(io.StringIO(archive.read("matches.csv").decode("utf-8-sig"))))
    assert {row["text"] for row in rows} >= {
        f"Ask {NAME} first.",
        f"mail {EMAIL}",
        f"{NAME} complained",
        f"Includes {NAME}",
    }
    assert not [
        row for row in rows if "called" in row["text"] or "Joann" in row["text"] or not row["written"]
    ]
    assert [archive.read(row["file"]) for row in rows if row["file"]] == [b"likes tea"]
    assert writes(sandbox) == []
    assert AuditEvent.objects.filter(action="download").count() == 2
    submit(compliance, page, do="stop")
    finish(compliance, preview(compliance), **deleting(found))
    exports = Erasure.objects.get(state="finished").receipt["not_reached"]["exports"]
    assert {(item["kind"], item["store_id"]) for item in exports} == {
        ("download", found.desk),
        ("download", found.old),
    }


def test_checking_again_adds_a_dated_result(compliance, workspace, store):
    write_versions(workspace, store, "/a.md", NAME)
    receipt = finish(compliance, preview(compliance))
    back = workspace.create_memory(store, "/back.md", NAME)
    page = after_the_worker(
        compliance, submit(compliance, receipt, do="check", terms=f"{NAME}\nNever Written").wsgi_request.path
    )
    assert "Checked again by compliance-person" in text_of(page)
    (check,) = Erasure.objects.get().receipt["checks"]
    assert (check["status"], check["remaining"][0]["memory_id"]) == ("incomplete", back["id"])
    assert files_holding("Never Written") == []


def test_the_consoles_own_copies_are_purged(compliance, workspace, store, tmp_path):
    session = workspace.create_session(title=f"Call with {NAME}", stores=[store])["id"]
    trashed, ids = write_versions(workspace, store, "/a.md", NAME, by=session)
    worker.once()
    submit(compliance, compliance.get(url_of(trashed, "delete/")))
    workspace.expire(ids)
    compliance.post("/search/", {"q": f"{NAME} tea"})
    draft = executor.propose(planners.create(Store.objects.get(), path="/b.md", content=NAME), by=SYSTEM)
    abandoned = preview(compliance, NAME)
    assert "Complete" in text_of(finish(compliance, preview(compliance)))
    workspace.set_session_status(session, "running")
    sessions.catch_up(budget.get_client())
    assert files_holding(NAME) == []
    assert Session.objects.get().title == "Call with [erased]"
    assert executor.approve(draft, by=SYSTEM).counts == {"skipped": 1}
    assert "Cancelled" in text_of(compliance.get(abandoned.wsgi_request.path))


def test_cancelling_midway_gives_an_incomplete_receipt(compliance, sandbox, found):
    page = submit(compliance, preview(compliance), do="erase", **deleting(found))
    assert "Incomplete" in text_of(
        after_the_worker(compliance, submit(compliance, page, do="stop").wsgi_request.path)
    )
    assert writes(sandbox) == []


def test_terms_are_wiped_after_a_week_unapproved(compliance, store):
    preview(compliance)
    Erasure.objects.update(updated_at=timezone.now() - timedelta(days=8))
    worker.once(worker.Phase.TIDY)
    worker.once(worker.Phase.SCRUB)
    assert files_holding(NAME) == []


def test_a_store_deleted_midway_ends_right(compliance, sandbox, workspace, found):
    page = preview(compliance)
    synced()
    sandbox.faults.append(
        Fault("POST", f"{found.desk}/.*/redact$", hook=lambda: workspace.delete_store(found.desk))
    )
    assert "Complete" in text_of(finish(compliance, page, **deleting(found)))
    assert (traces(workspace, TERMS), files_holding(EMAIL)) == ([], [])
