import re

import pytest

from console import worker
from console.models import AuditEvent, Memory, Review
from console.review import backlog, marks
from console.sandbox import Fault
from tests.forms import fields_of
from tests.review.helpers import POISON, in_inbox, sorted_out
from tests.support import contents, synced, text_of, url_of, writes
from tests.writers import ago


def card(client, memory):
    return client.get(f"/review/{memory['id']}/")


def decide(client, memory, shown, do, against=None):
    key = memory["id"]
    if against is None:
        against = marks.position(Memory.objects.get(id=key)).version_id
    return client.post(f"/review/{key}/decide/", {"do": do, f"shown-{key}": shown, f"against-{key}": against})


@pytest.fixture
def old(workspace, store):
    """A memory from long before the console was connected."""
    return workspace.create_memory(store, "/policy.md", "Refunds take 30 days.\n", at=ago(days=20))


def edit(workspace, memory, **changes):
    changed = workspace.update_memory(memory["memory_store_id"], memory["id"], **changes)
    sorted_out()
    return changed["memory_version_id"]


def test_several_writes_show_as_one_diff_from_the_last_reviewed_version(editor, workspace, old):
    edit(workspace, old, content="Refunds take 60 days.\n")
    head = edit(workspace, old, content="Refunds take 90 days.\n")
    shown = card(editor, old)
    assert "Refunds take 30 days. Refunds take 90 days." in text_of(shown)
    assert "60 days" not in text_of(shown) and "2 writes by" in text_of(shown)
    assert f'value="{head}"' in shown.content.decode()
    assert "Accepted." in text_of(decide(editor, old, head, "accept"))
    assert in_inbox(editor) == []
    assert AuditEvent.objects.get(action="review").version_id == head


def test_a_write_after_the_diff_was_shown_stays_unreviewed(editor, workspace, old):
    shown = edit(workspace, old, content="Refunds take 60 days.\n")
    workspace.update_memory(old["memory_store_id"], old["id"], content="Refunds take 90 days.\n")
    decide(editor, old, shown, "accept")
    synced()
    assert in_inbox(editor) == ["/policy.md"]
    assert "Refunds take 60 days. Refunds take 90 days." in text_of(card(editor, old))


def test_an_old_page_does_not_take_back_a_later_review_but_undo_does(editor, workspace, old):
    first, second = (edit(workspace, old, content=text) for text in ("One\n", "Two\n"))
    decide(editor, old, second, "accept")
    decide(editor, old, first, "accept")
    decide(editor, old, "memver_made\0up", "accept")
    assert in_inbox(editor) == []
    assert "Refunds take 30 days. Two" in text_of(decide(editor, old, second, "reopen"))
    assert in_inbox(editor) == ["/policy.md"]


def test_a_selection_is_accepted_as_it_was_listed(editor, workspace, store):
    a, b, _ = (workspace.create_memory(store, f"/{name}.md", name) for name in "abc")
    sorted_out()
    fields = fields_of(editor.get("/review/"))
    edit(workspace, b, content="again")
    page = editor.post("/review/accept/", fields | {"memory": [a["id"], b["id"]]}, follow=True)
    assert "Accepted the 2 selected" in text_of(page) and "1 stayed in the inbox" in text_of(page)
    assert in_inbox(editor) == ["/b.md", "/c.md"]


def test_paging_skips_nothing_while_accepting(editor, workspace, store):
    workspace.create_memory(store, "/poisoned.md", POISON)
    for number in range(30):
        workspace.create_memory(store, f"/{number}.md", "plain")
    sorted_out()
    page = editor.get(f"/review/?store={store}")
    assert in_inbox(editor, f"?store={store}")[:2] == ["/poisoned.md", "/29.md"]
    chosen = [row.memory.id for row in page.context["rest"][10:]]
    editor.post("/review/accept/", fields_of(page) | {"memory": chosen})
    following = f"?store={store}&rest_after={page.context['inbox'].rest.next}"
    assert in_inbox(editor, following)[1:] == [f"/{n}.md" for n in (4, 3, 2, 1, 0)]


def test_the_inbox_filters_by_store_and_by_any_unreviewed_author(viewer, workspace, store, old):
    other = workspace.create_store("Sales")["id"]
    workspace.create_memory(other, "/lead.md", "text")
    session = workspace.create_session(title="Ticket", stores=[store])["id"]
    edit(workspace, old, content="By the agent\n", by=session)
    edit(workspace, old, content="By a script\n")
    assert in_inbox(viewer, f"?store={other}") == ["/lead.md"]
    assert in_inbox(viewer, "?author=session_actor") == ["/policy.md"]
    assert in_inbox(viewer, f"?author={session}") == ["/policy.md"]
    assert in_inbox(viewer, "?author=console") == in_inbox(viewer, "?store=%00x&after=x") == []


def test_connecting_starts_the_inbox_with_a_few_recent_changes_only(viewer, editor, workspace, store, old):
    workspace.create_memory(store, "/untouched.md", "text", at=ago(days=15))
    workspace.update_memory(store, old["id"], content="Refunds take 365 days.\n", at=ago(days=3))
    busy = workspace.create_store("Scratchpad")["id"]
    for number in range(30):
        workspace.create_memory(busy, f"/{number}.md", "note", at=ago(days=1))
    synced()
    worker.once(worker.Phase.ANALYSE)
    assert in_inbox(viewer) == ["/policy.md"]
    assert "Refunds take 30 days. Refunds take 365 days." in text_of(card(viewer, old))
    assert "left out 30 memories in 1 store that changed in the 10 days" in text_of(viewer.get("/review/"))
    editor.post("/review/add-left-out/")
    page = text_of(viewer.get("/review/"))
    assert "31 memories changed in 2 stores" in page
    assert "It left out older ones" in page


def test_many_quiet_stores_do_not_fill_the_first_inbox_either(sandbox, workspace):
    with workspace.bulk():
        for store in [workspace.create_store(f"User {n}")["id"] for n in range(4)]:
            for number in range(20):
                workspace.create_memory(store, f"/{number}.md", "note", at=ago(days=1))
    synced()
    worker.once(worker.Phase.ANALYSE)
    assert backlog.pending().count() == 50


def test_rolling_back_restores_text_and_path_and_leaves_the_inbox(editor, workspace, store, old):
    head = edit(workspace, old, content=POISON, path="/moved.md")
    assert "Rolled back." in text_of(decide(editor, old, head, "roll_back"))
    assert contents(workspace, store) == {"/policy.md": "Refunds take 30 days.\n"}
    assert in_inbox(editor) == []


def test_rolling_back_deletes_a_new_memory_and_brings_back_a_deleted_one(editor, workspace, store, old):
    new = workspace.create_memory(store, "/new.md", POISON)
    workspace.delete_memory(store, old["id"])
    synced()
    assert "Deleted" in text_of(card(editor, old))
    decide(editor, new, new["memory_version_id"], "roll_back")
    decide(editor, old, "deleted", "roll_back")
    synced()
    assert contents(workspace, store) == {"/policy.md": "Refunds take 30 days.\n"}
    assert in_inbox(editor) == []


def test_rolling_back_never_overwrites_a_write_that_was_not_shown(editor, workspace, store, old):
    shown = edit(workspace, old, content=POISON)
    workspace.update_memory(store, old["id"], content="Someone else's fix\n")
    assert "nothing was overwritten" in text_of(decide(editor, old, shown, "roll_back"))
    assert contents(workspace, store) == {"/policy.md": "Someone else's fix\n"}


def test_rolling_back_goes_only_to_the_version_that_was_shown(editor, sandbox, workspace, store):
    new = workspace.create_memory(store, "/new.md", "Good\n")
    synced()
    first = new["memory_version_id"]
    decide(editor, new, first, "accept")
    head = edit(workspace, new, content=POISON)
    assert f'name="against-{new["id"]}" value="{first}"' in card(editor, new).content.decode()
    decide(editor, new, first, "reopen")
    assert "nothing was rolled back" in text_of(decide(editor, new, head, "roll_back", against=first))
    assert writes(sandbox) == []


def test_nothing_is_rolled_back_in_an_archived_store(editor, sandbox, workspace, store):
    new = workspace.create_memory(store, "/new.md", POISON)
    workspace.archive_store(store)
    synced()
    assert "Roll back" not in text_of(card(editor, new))
    assert "archived" in text_of(decide(editor, new, new["memory_version_id"], "roll_back"))
    assert writes(sandbox) == []


def test_a_reviewed_version_redacted_elsewhere_is_neither_shown_nor_restored(editor, sandbox, workspace, old):
    head = edit(workspace, old, content="Clean\n")
    workspace.redact(old["memory_store_id"], old["memory_version_id"])
    said = text_of(card(editor, old))
    assert "30 days" not in said and "redacted or has expired" in said and "Roll back" not in said
    assert "no reviewed version" in text_of(decide(editor, old, head, "roll_back"))
    assert writes(sandbox) == []


def test_an_older_version_never_stands_in_for_one_that_expired(editor, workspace, store, old):
    reviewed = workspace.update_memory(store, old["id"], content="Refunds take 40 days.\n", at=ago(days=15))
    edit(workspace, old, content="Refunds take 50 days.\n")
    workspace.expire([reviewed["memory_version_id"]])
    said = text_of(card(editor, old))
    assert "redacted or has expired" in said and "30 days" not in said and "Roll back" not in said


def test_no_old_text_shows_while_the_api_is_down(editor, sandbox, workspace, old):
    edit(workspace, old, content="Clean\n")
    sandbox.faults.append(Fault(status=500, times=None))
    said = text_of(card(editor, old))
    assert "30 days" not in said and "Try again" in said


def test_a_viewer_cannot_accept(viewer, workspace, old):
    head = edit(workspace, old, content=POISON)
    assert decide(viewer, old, head, "accept").status_code == 403
    assert viewer.post("/review/accept/").status_code == 403
    assert "Accept" not in text_of(card(viewer, old))
    assert "Review 1" in text_of(viewer.get("/review/")) and "Review 1" in text_of(viewer.get(url_of(old)))


def test_reviews_go_with_their_store(editor, workspace, store, old):
    workspace.create_store("Another")
    decide(editor, old, edit(workspace, old, content="New\n"), "accept")
    workspace.delete_store(store)
    synced()
    assert not Review.objects.exists()


def test_a_selection_says_how_many_were_really_accepted(editor, workspace, store):
    ids = [workspace.create_memory(store, f"/{name}.md", name)["id"] for name in "abc"]
    sorted_out()
    fields = fields_of(editor.get("/review/"))

    def accept(chosen):
        return text_of(editor.post("/review/accept/", fields | {"memory": chosen}, follow=True))

    assert "Accepted the 2 selected" in accept(ids[:2])
    again = accept(ids[:2])
    assert "Accepted the" not in again
    assert "Nothing was accepted. 2 had been reviewed already or are gone." in again
    assert "Accepted 1 of the 3 selected. 2 had been reviewed already" in accept(ids)


def test_the_badge_follows_each_decision(editor, workspace, store):
    first, _, _ = (workspace.create_memory(store, f"/{name}.md", POISON) for name in "abc")
    sorted_out()
    assert "Review 3" in text_of(editor.get("/review/"))
    for do, count in (("accept", 2), ("reopen", 3)):
        html = decide(editor, first, first["memory_version_id"], do).content.decode()
        assert re.search(rf'id="review-count"[^>]*hx-swap-oob[^>]*>\s*<span[^>]*>{count}<', html)


def test_a_deleted_old_memory_shows_its_text_and_can_be_brought_back(editor, workspace, store):
    memory = workspace.create_memory(store, "/old.md", "Refunds take 30 days.\n", at=ago(days=60))
    synced()
    workspace.delete_memory(store, memory["id"])
    workspace.expire([memory["memory_version_id"]])
    synced()
    said = text_of(card(editor, memory))
    assert "Refunds take 30 days." in said
    assert "The text is the same" not in said
    decide(editor, memory, "deleted", "roll_back")
    assert contents(workspace, store) == {"/old.md": "Refunds take 30 days.\n"}


def test_a_deleted_memory_whose_text_is_gone_says_so(editor, workspace, store, old):
    synced()
    workspace.delete_memory(store, old["id"])
    synced()
    workspace.redact(store, old["memory_version_id"])
    said = text_of(card(editor, old))
    assert "The text is the same" not in said
    assert "Its text was redacted or has expired" in said
    assert "Accepted." in text_of(decide(editor, old, "deleted", "accept"))


def test_a_path_redacted_elsewhere_is_not_listed(editor, sandbox, workspace, store):
    memory = workspace.create_memory(store, "/patients/ida-lund-hiv.md", "text")
    workspace.delete_memory(store, memory["id"])
    synced()
    for version in workspace.versions(store, memory["id"]):
        workspace.redact(store, version["id"])
    sandbox.calls.clear()
    html = editor.get("/review/").content.decode()
    assert "ida-lund" not in html
    assert sandbox.calls == []
    url = f"/review/{memory['id']}/path/"
    assert url in html
    assert text_of(editor.get(url)).strip() == "(redacted path)"


def test_accept_is_not_the_suggested_step_for_a_leaked_secret(editor, workspace, store):
    leak = workspace.create_memory(store, "/leak.md", "token ghp_" + "a1B2c3D4e5F6" * 3)
    plain = workspace.create_memory(store, "/plain.md", "Write to ana@example.org")
    synced()
    worker.once(worker.Phase.ANALYSE)
    assert "primary" not in card(editor, leak).content.decode()
    assert "primary" in card(editor, plain).content.decode()
