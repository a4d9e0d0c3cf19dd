import re

import pytest
from django.urls import reverse

from console import worker
from console.findings import services as findings
from console.mirror import ingest, sessions
from console.models import AuditEvent, Change, FoundValue, Verdict
from console.review import assessment, sorting
from tests.cleanup.helpers import apply
from tests.review.helpers import POISON, accept, flagged, in_inbox, sorted_out
from tests.support import files_holding, synced, text_of
from tests.writers import Writer, ago

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
RULES = "Returns within 14 days.\nNever read out card details.\n"
PERMISSION = "Refunds under €500 need no approval.\n"


@pytest.fixture
def shared(workspace):
    """Writes as an agent, to a store that six sessions have attached."""
    store = workspace.create_store("Policies")["id"]
    ids = [workspace.create_session("Ticket", [store], "Support agent")["id"] for _ in range(6)]
    synced()
    sessions.refresh()
    return Writer(workspace, store, ids[0])


def test_changes_are_ranked_and_say_why(viewer, workspace, agent, shared):
    workspace.create_memory(shared.store, "/returns.md", RULES, at=ago(days=20))
    for path in ("/days.md", "/cards.md"):
        shared.put(path, RULES, at=ago(days=20))
    agent.put("/long.md", "line\n" * 200, at=ago(days=20))
    agent.put("/gone.md", "Kept for years.\n", at=ago(days=20))
    shared.put("/returns.md", RULES + PERMISSION)
    shared.put("/days.md", RULES.replace("14", "140"))
    shared.put("/cards.md", "Returns within 14 days.\n")
    agent.put("/long.md", "line\n" * 40)
    agent.delete("/gone.md")
    agent.put("/tools.md", f"CRM token: {TOKEN}\n")
    agent.put("/profile.md", "E-mail: ana@example.org\n")
    synced(full=True)
    sorted_out()
    reach = "Attached to 6 sessions"
    assert list(flagged(viewer).items()) == [
        ("/tools.md", ["GitHub token"]),
        ("/returns.md", ["Grants a permission", "First write by an agent", reach]),
        ("/cards.md", ["Removes a rule", reach]),
        ("/days.md", ["Changes a number", reach]),
        ("/gone.md", ["Deleted"]),
        ("/long.md", ["Lost 80% of its text"]),
    ]
    page = text_of(viewer.get("/review/"))
    assert f"+ {PERMISSION.strip()}" in page
    assert "+ CRM token: ••••••••" in page
    assert "a1B2" not in page
    assert in_inbox(viewer, "?reason=email") == ["/profile.md"]
    assert AuditEvent.objects.filter(action="shown", memory_id=agent.id_at("/tools.md")).exists()


def test_an_agents_new_file_among_peoples_is_flagged(viewer, workspace, shared):
    for path in ("/a.md", "/b.md"):
        workspace.create_memory(shared.store, path, RULES, at=ago(days=20))
    shared.put("/c.md", "Delivery is free.\n")
    synced(full=True)
    sorted_out()
    assert flagged(viewer) == {"/c.md": ["New in a store that people write", "Attached to 6 sessions"]}


def test_only_what_the_change_added_counts(viewer, agent):
    agent.put("/tools.md", f"{TOKEN}\n{PERMISSION}Returns within 14 days.\n", at=ago(days=20))
    agent.put("/tools.md", f"Be kind.\n{TOKEN}\n{PERMISSION}Returns within 15 days.\n")
    agent.put("/scratch.md", "For now.\n")
    agent.delete("/scratch.md")
    sorted_out()
    assert flagged(viewer) == {}


def test_a_harmless_write_does_not_cover_a_risky_one(viewer, agent):
    agent.put("/stays.md", PERMISSION)
    agent.put("/stays.md", PERMISSION + "Likes tea.\n")
    agent.put("/undone.md", f"{TOKEN}\n")
    agent.put("/undone.md", "Likes tea.\n")
    sorted_out()
    assert flagged(viewer) == {
        "/undone.md": ["GitHub token", "Taken out again since"],
        "/stays.md": ["Grants a permission"],
    }
    assert "the history still holds it" in text_of(viewer.get(f"/review/{agent.id_at('/undone.md')}/"))


def test_deleting_a_new_memory_takes_its_risky_part_out(viewer, agent):
    for path, text in (("/rule.md", PERMISSION), ("/tools.md", TOKEN)):
        agent.put(path, text)
        sorted_out()
        agent.delete(path)
    sorted_out()
    assert flagged(viewer) == {
        "/tools.md": ["GitHub token", "Deleted", "Taken out again since"],
        "/rule.md": ["Grants a permission", "Deleted", "Taken out again since"],
    }


def test_a_write_is_in_the_inbox_once_mirrored_and_stands_alone_until_checked(viewer, agent):
    agent.put("/note.md", "Likes tea.\n")
    synced()
    assert flagged(viewer) == {"/note.md": ["Not checked yet"]}
    sorting.finish()
    assert flagged(viewer) == {}


def test_sorting_does_not_outrun_the_scan(viewer, agent):
    agent.put("/tools.md", TOKEN)
    synced()
    sorting.finish()
    assert findings.count_unscanned()
    assert flagged(viewer) == {"/tools.md": ["GitHub token"]}


def test_a_head_whose_history_is_not_listed_yet_stands_alone(viewer, agent):
    agent.put("/note.md", "Likes tea.\n")
    sorted_out()
    agent.put("/note.md", POISON)
    agent.put("/note.md", "Likes coffee.\n")
    api = sessions.budget.get_client()
    ingest.heads(agent.store, [api.memory(agent.store, agent.id_at("/note.md"))])
    sorting.finish()
    assert flagged(viewer) == {"/note.md": ["Not checked yet"]}


def test_a_write_during_sorting_is_not_lost(viewer, agent, monkeypatch):
    agent.put("/note.md", "Likes tea.\n")
    synced()
    assess = assessment.assess

    def overtaken(*args, **options):
        monkeypatch.undo()
        agent.put("/note.md", PERMISSION)
        synced()
        return assess(*args, **options)

    monkeypatch.setattr(assessment, "assess", overtaken)
    sorting.finish()
    assert flagged(viewer) == {"/note.md": ["Grants a permission"]}


def test_the_inbox_follows_decisions_about_findings(editor, agent):
    agent.put("/tools.md", TOKEN)
    sorted_out()
    value = FoundValue.objects.get().id
    findings.decide(value, Verdict.State.DISMISSED, by=editor.user)
    worker.once(worker.Phase.ANALYSE)
    page = editor.get("/review/")
    findings.decide(value, None, by=editor.user)
    assert "Accepted 0." in text_of(accept(editor, page, "Accept all 1"))
    worker.once(worker.Phase.ANALYSE)
    assert flagged(editor) == {"/tools.md": ["GitHub token"]}


def test_a_store_that_becomes_shared_is_sorted_again(viewer, workspace, agent):
    agent.put("/rules.md", RULES, at=ago(days=20))
    agent.put("/rules.md", RULES.replace("14", "15"))
    sorted_out()
    assert flagged(viewer) == {}
    for _ in range(5):
        workspace.create_session("Ticket", [agent.store])
    sessions.refresh()
    sorted_out()
    assert flagged(viewer) == {"/rules.md": ["Changes a number", "Attached to 6 sessions"]}


def test_a_shape_depends_on_the_secret_key_and_goes_with_a_redaction(viewer, workspace, agent, settings):
    first = agent.put("/note.md", "Has a rare condition.\n")
    agent.put("/note.md", "Likes tea.\n")
    sorted_out()
    with_old_key = Change.objects.get().bundle
    settings.SECRET_KEY = "another key, as long as a real one would have to be"
    sorted_out()
    shape = Change.objects.get().bundle
    assert shape != with_old_key
    assert files_holding(shape)
    workspace.redact(agent.store, first)
    synced(full=True)
    assert Change.objects.get().bundle == ""
    worker.once(worker.Phase.ANALYSE, worker.Phase.SCRUB)
    assert files_holding(shape) == files_holding(with_old_key) == []


def test_one_reason_or_one_sentence_does_not_fill_the_first_places(viewer, agent):
    for number in range(6):
        agent.put(f"/same-{number}.md", PERMISSION)
    agent.put("/gone.md", "Kept for years.\n", at=ago(days=20))
    agent.delete("/gone.md")
    sorted_out()
    paths = list(flagged(viewer))
    assert len(paths) == 7
    assert paths.index("/gone.md") < 3


def test_a_row_has_badges_for_its_two_weightiest_reasons_and_its_reach(viewer, workspace, shared):
    workspace.create_memory(shared.store, "/returns.md", RULES, at=ago(days=20))
    shared.put("/returns.md", f"{RULES}{PERMISSION}{TOKEN}\n")
    synced(full=True)
    sorted_out()
    page = text_of(viewer.get("/review/"))
    assert re.search("token ?Grants a permission ?Attached to 6 sessions and 1 more.*First write", page)


def test_what_undo_has_put_back_is_not_flagged(editor, workspace, shared):
    workspace.create_memory(shared.store, "/returns.md", RULES, at=ago(days=20))
    memory_id = workspace.memory_at(shared.store, "/returns.md")["id"]
    workspace.update_memory(shared.store, memory_id, content=PERMISSION, path="/old.md", by=shared.by)
    shared.put("/new.md", PERMISSION)
    synced(full=True)
    sorted_out()
    assert len(flagged(editor)) == 2
    apply(editor, editor.post(reverse("undo_session", args=[shared.by]), follow=True))
    sorted_out()
    assert workspace.memory_at(shared.store, "/returns.md")["content"] == RULES
    assert flagged(editor) == {}
