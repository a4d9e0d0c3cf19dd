import re
from datetime import timedelta

from django.utils import timezone

from console import budget, worker
from console.mirror import sessions
from console.models import AuditEvent, Version
from tests.support import contents, submit, synced, text_of, url_of, write_versions


def test_the_timeline_names_authors_redactions_and_expiry(viewer, workspace, store):
    session = workspace.create_session(title="Ticket 1", agent_name="Helpdesk agent", stores=[store])["id"]
    memory, ids = write_versions(workspace, store, "/a.md", "one", "two", "three", by=session)
    workspace.expire(ids[:1])
    workspace.redact(store, ids[1])
    synced()
    sessions.catch_up(budget.get_client())
    page = text_of(viewer.get(url_of(memory)))
    assert all(words in page for words in ("Helpdesk agent · Ticket 1", "Redacted by", "history has expired"))


def test_a_memory_page_makes_one_call_and_shows_the_latest_write(viewer, sandbox, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", *map(str, range(150)))
    synced()
    for url in (url_of(memory), url_of(memory, f"versions/{ids[-1]}/")):
        sandbox.calls.clear()
        viewer.get(url)
        assert len(sandbox.calls) == 1
    workspace.update_memory(store, memory["id"], content="brand new")
    assert "brand new" in text_of(viewer.get(url_of(memory)))
    assert "131 older versions" in text_of(viewer.get(url_of(memory)))
    assert "1 · Created" in text_of(viewer.get(url_of(memory, "timeline/?end=11")))


def test_a_link_newer_than_the_mirror_works(viewer, workspace, store):
    memory = workspace.create_memory(store, "/a.md", "just written")
    assert "just written" in text_of(viewer.get(url_of(memory, f"versions/{memory['memory_version_id']}/")))
    assert viewer.get(f"/stores/{store}/memories/mem_nothing/").status_code == 404


def test_any_two_versions_can_be_compared_word_by_word(viewer, workspace, store):
    filler = "same\n" * 30
    memory, ids = write_versions(
        workspace, store, "/a.md", f"{filler}within 30 days", "x", f"{filler}within 365 days"
    )
    synced()
    page = viewer.get(url_of(memory, "compare/?from=1&to=3"), follow=True)
    assert page.redirect_chain[0][0].endswith(f"{ids[2]}/?against={ids[0]}")
    assert b"<del>30</del>" in page.content
    assert b"<ins>365</ins>" in page.content
    assert "27 unchanged lines" in page.content.decode()
    assert "between 1 and 3" in text_of(viewer.get(url_of(memory, "compare/?from=0&to=x")))


def test_versions_can_be_compared_before_the_first_sync_has_reached_them(viewer, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", "one", "two")
    assert "Version 1 → 2" in text_of(viewer.get(url_of(memory, "compare/?from=1&to=2"), follow=True))


def test_a_redacted_version_offers_no_rollback(editor, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "one", "two", "three")
    workspace.redact(store, ids[0])
    synced()
    pages = [editor.get(url_of(memory, f"versions/{key}/")).content.decode() for key in ids]
    assert [page.count("/rollback/") for page in pages] == [0, 1, 0]
    assert "nothing to go back to" in text_of(editor.get(url_of(memory, f"versions/{ids[0]}/rollback/")))


def test_deleting_says_how_many_versions_still_hold_the_text(compliance, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", "one", "two")
    synced()
    page = text_of(submit(compliance, compliance.get(url_of(memory, "delete/"))))
    assert "2 earlier versions still hold its text" in page
    assert "Redact them" in page
    assert "3 · Deleted compliance-person" in page
    assert "/a.md" in text_of(compliance.get(f"/stores/{store}/deleted/"))


def test_undelete_asks_for_another_path_if_its_own_is_taken(editor, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "one")
    workspace.delete_memory(store, memory["id"])
    workspace.create_memory(store, "/a.md", "newcomer")
    synced()
    form = editor.get(url_of(memory, f"versions/{ids[0]}/rollback/"))
    assert "Choose a different one" in text_of(form)
    assert "Choose another path" in text_of(submit(editor, form))
    submit(editor, form, path="b.md")
    assert contents(workspace, store) == {"/a.md": "newcomer", "/b.md": "one"}


def test_the_trash_keeps_an_expired_text_for_30_days(editor, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "old", at=timezone.now() - timedelta(days=90))
    synced()
    submit(editor, editor.get(url_of(memory, "delete/")))
    synced(full=True)
    assert len(workspace.versions(store)) == 1
    submit(editor, editor.get(url_of(memory, f"versions/{ids[0]}/rollback/")))
    assert contents(workspace, store) == {"/a.md": "old"}
    Version.objects.exclude(kept_until=None).update(kept_until=timezone.now())
    worker.once(worker.Phase.TIDY)
    assert not Version.objects.filter(id=ids[0]).exists()


def test_only_the_selected_version_has_buttons(compliance, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "one", "two", "three")
    synced()

    def buttons(rest):
        return re.findall(r"(memver_\w+)/(rollback|redact)/", compliance.get(url_of(memory, rest)).text)

    assert buttons("") == [(ids[2], "redact")]
    assert buttons(f"versions/{ids[0]}/") == [(ids[0], "rollback"), (ids[0], "redact")]


def test_an_undeleted_memory_links_to_what_it_became(editor, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "one")
    workspace.delete_memory(store, memory["id"])
    synced()
    form = editor.get(url_of(memory, f"versions/{ids[0]}/rollback/"))
    assert "Roll back" not in text_of(form)
    submit(editor, form)
    again = url_of(workspace.memory_at(store, "/a.md"))
    for url in (f"/stores/{store}/deleted/", url_of(memory)):
        assert f'href="{again}"' in editor.get(url).text
    assert "Undelete…" not in text_of(editor.get(url_of(memory)))


def test_a_memory_links_to_its_audit_rows_for_those_who_may_read_them(viewer, compliance, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", "one")
    link = f'href="/audit/?memory={memory["id"]}"'
    assert link in compliance.get(url_of(memory, "?tab=source")).text
    assert link not in viewer.get(url_of(memory)).text


def test_seeing_the_current_text_in_a_preview_or_a_conflict_is_audited(editor, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "one")
    form = editor.get(url_of(memory, "edit/"))
    submit(editor, form, content="mine", do="diff")
    theirs = workspace.update_memory(store, memory["id"], content="theirs")["memory_version_id"]
    submit(editor, form, content="mine")
    views = AuditEvent.objects.filter(action="view").order_by("id")
    assert [view.version_id for view in views] == [ids[0], ids[0], theirs]
