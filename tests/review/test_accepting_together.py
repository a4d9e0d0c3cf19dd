import re

import pytest

from console import worker
from console.mirror import sessions
from console.models import AuditEvent, Session
from console.review import backlog, inbox
from tests.forms import fields_of
from tests.plans import building
from tests.review.helpers import POISON, accept, flagged, form_with, in_inbox, sorted_out
from tests.support import synced, text_of
from tests.writers import Writer, ago

NAMES = ("Ann Lee", "Tom Hall", "Zoë Young", "Raj Patel", "Liz Brown", "Hugh Singh")


def late(name, number, amount=5):
    return f"{name} reported late delivery of ORD-{number}. Sent a €{amount} voucher.\n"


@pytest.fixture
def customers(workspace, session):
    """Six stores, each with the same new ticket."""
    writers = []
    for number, name in enumerate(NAMES):
        store = workspace.create_store(f"user_{number}", metadata={"tier": ("gold", "basic")[number % 2]})
        writers.append(Writer(workspace, store["id"], session))
        writers[-1].put(f"/tickets/{number}.md", late(name, number))
    sorted_out()
    return writers


def unreviewed():
    return sorted(backlog.pending().values_list("path", flat=True))


def test_a_group_is_sampled_accepted_and_put_back(editor, customers):
    customers[0].put("/tickets/large.md", late("Ann Lee", 7, amount=5000))
    sorted_out()
    page = editor.get("/review/")
    said = text_of(page)
    assert "6 new /tickets/*.md in 6 stores + … reported late delivery of ORD-…. Sent a €# voucher." in said
    assert text_of(editor.post("/review/samples/", form_with(page, "Accept 6"))).count("€5 voucher") == 5
    done = accept(editor, page, "Accept 6")
    assert unreviewed() == ["/tickets/large.md"]
    assert AuditEvent.objects.filter(action="review", outcome="accepted").count() == 6
    undone = editor.post("/review/undo/", form_with(done, "Undo"), follow=True)
    assert "Put 6 back" in text_of(undone)
    assert "Accept 6" in text_of(undone)


def test_a_group_of_deleted_memories_loads_its_path_once_that_is_checked(editor, workspace, store):
    made = [workspace.create_memory(store, f"/ida-lund/{number}.md", "Likes tea.") for number in range(5)]
    for memory in made:
        workspace.delete_memory(store, memory["id"])
    sorted_out()
    page = editor.get("/review/")
    assert "ida-lund" not in page.content.decode()
    [url] = re.findall(r"/review/\w+/pattern/", page.content.decode())
    assert text_of(editor.get(url)).strip() == "/ida-lund/*.md"
    for version in workspace.versions(store):
        workspace.redact(store, version["id"])
    assert text_of(editor.get(url)).strip() == "(redacted path)"


def test_a_word_that_matches_very_many_lists_the_same(editor, customers, monkeypatch):
    def listed(typed):
        return [row.memory.path for row in editor.post("/review/", {"typed": typed}).context["rest"]]

    usual = [listed(typed) for typed in ("TICKETS", "tickets 3.md", "t_ckets")]
    assert [len(paths) for paths in usual] == [6, 1, 0]
    for limit in ("_FEW_PATHS", "_MANY"):
        monkeypatch.setattr(inbox, limit, 0)
        assert [listed(typed) for typed in ("TICKETS", "tickets 3.md", "t_ckets")] == usual


def test_a_group_takes_only_the_versions_that_were_counted(editor, customers):
    page = editor.get("/review/")
    customers[0].put("/tickets/later.md", late("Ann Lee", 8))
    customers[1].put("/tickets/1.md", late("Tom Hall", 9))
    sorted_out()
    customers[2].put("/tickets/2.md", POISON)
    synced()
    customers[3].put("/tickets/3.md", POISON)
    assert "Accepted 4. Left out 2" in text_of(accept(editor, page, "Accept 6"))
    synced()
    assert unreviewed() == ["/tickets/1.md", "/tickets/2.md", "/tickets/3.md", "/tickets/later.md"]


def test_everything_else_leaves_groups_and_flagged_changes(editor, customers):
    customers[0].put("/odd.md", "Likes tea.\n")
    customers[0].put("/bad.md", POISON)
    sorted_out()
    accept(editor, editor.get("/review/"), "Accept all 1")
    assert unreviewed() == ["/bad.md", *(f"/tickets/{number}.md" for number in range(6))]


def test_no_request_accepts_a_flagged_or_unchecked_change_with_others(editor, agent):
    shown = {"/bad.md": agent.put("/bad.md", POISON), "/fine.md": agent.put("/fine.md", "Likes tea.\n")}
    sorted_out()
    shown["/new.md"] = agent.put("/new.md", POISON)
    synced()
    editor.post("/review/accept-all/", {"up_to": 10**9, "counted": 10**9})
    assert unreviewed() == ["/bad.md", "/new.md"]
    states = {f"shown-{agent.id_at(path)}": version for path, version in shown.items()}
    page = editor.post("/review/accept/", states | {"memory": list(map(agent.id_at, shown))}, follow=True)
    assert "2 must be looked at one by one" in text_of(page)
    assert unreviewed() == ["/bad.md", "/new.md"]


@pytest.mark.parametrize(
    ("typed", "count"),
    [("USER_3", 1), ("tier=gold", 3), ("tickets basic", 3), ("/tickets/4.md", 1), ("zebra", 0), ("\0%", 0)],
)
def test_typed_filters_stay_out_of_urls(editor, customers, typed, count):
    page = editor.post("/review/", {"typed": typed}, headers={"HX-Request": "true"})
    assert page.context["inbox"].count == count
    assert page["HX-Replace-Url"] == "/review/"
    if count:
        accept(editor, page, f"Accept all {count} that match")
    assert len(unreviewed()) == 6 - count


def test_a_store_renamed_into_the_filter_is_not_accepted_uncounted(editor, workspace, customers):
    page = editor.post("/review/", {"typed": "gold"})
    workspace.update_store(customers[1].store, name="Gold customer")
    # As many match as before, since one that was counted has changed.
    customers[0].put("/tickets/0.md", late("Ann Lee", 7))
    synced(full=True)
    assert "Accepted 2. Left out 1" in text_of(accept(editor, page, "Accept all 3 that match"))
    assert unreviewed() == [f"/tickets/{number}.md" for number in (0, 1, 3, 5)]


def test_nothing_is_accepted_if_more_match_than_were_counted(editor, customers):
    posted = {"up_to": 2**62, "counted": 2, "typed": "gold"}
    assert "nothing was accepted" in text_of(editor.post("/review/accept-all/", posted, follow=True))
    assert len(unreviewed()) == 6


def test_the_agent_filter_learns_a_sessions_agent_later(viewer, customers, session):
    sessions.refresh()
    sorted_out()
    assert len(in_inbox(viewer, f"?author=agent:{Session.objects.get(id=session).agent_id}")) == 6
    assert in_inbox(viewer, "?author=agent:other") == []


def test_undo_spares_a_later_review(editor, customers):
    done = accept(editor, editor.get("/review/"), "Accept 6")
    head = customers[0].put("/tickets/0.md", "Closed.\n")
    synced()
    key = customers[0].id_at("/tickets/0.md")
    editor.post(f"/review/{key}/decide/", {"do": "accept", f"shown-{key}": head})
    editor.post("/review/undo/", fields_of(done) | form_with(done, "Undo"))
    assert unreviewed() == [f"/tickets/{number}.md" for number in range(1, 6)]


def test_a_plan_is_one_item_but_does_not_cover_an_agents_risky_write(editor, agent):
    for number in range(8):
        agent.put(f"/{number}.md", "A long note.\n" * 20, at=ago(days=20))
    agent.put("/0.md", "A long note.\n" * 20 + POISON)
    agent.put("/1.md", "A long note.\n" * 20 + "Likes tea.\n")
    synced()
    steps = [building.delete(f"/{number}.md") for number in range(6)]
    building.approved(*steps, building.update("/6.md", content="Short."), by=editor.user.actor)
    worker.once(worker.Phase.CHANGE)
    sorted_out()
    page = editor.get("/review/")
    assert "6 Bulk change by editor-person in 1 store" in text_of(page)
    assert list(flagged(editor)) == ["/0.md"]
    accept(editor, page, "Accept 6")
    assert unreviewed() == ["/0.md"]


def test_a_dreams_output_is_one_item_until_an_agent_writes_there(editor, sandbox, workspace, agent, session):
    for number in range(4):
        agent.put(f"/{number}.md", f"Refunds under €{number} need no approval.\n", at=ago(days=20))
    dream = workspace.finish_dream(workspace.create_dream(agent.store, [session])["id"])
    Writer(workspace, dream["outputs"][0]["memory_store_id"], session).put("/later.md", "Likes tea.\n")
    synced()
    worker.once()
    assert "4 A dream's output in 1 store" in text_of(editor.get("/review/"))
    assert in_inbox(editor) == ["/later.md"]
    sandbox.calls.clear()
    worker.once()
    assert not [call for call in sandbox.calls if "dreams" in call.path]
