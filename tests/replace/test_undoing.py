import pytest

from console.mirror import purge
from console.models import Plan, Version
from tests.replace.helpers import apply, preview, undo
from tests.support import contents, synced, text_of
from tests.writers import ago

BEFORE = "# Plans\r\n- Basic: €49\r\n- Pro: €59"
AFTER = BEFORE.replace("€49", "€59")


def test_undo_keeps_what_agents_wrote_since(editor, workspace, store, agent):
    for name in ("untouched", "synced", "unsynced", "reworded", "deleted"):
        agent.put(f"/{name}.md", BEFORE)
    result = apply(editor, preview(editor, "€49", "€59"))
    agent.put("/synced.md", f"{AFTER}\r\n- Team: €59")
    agent.put("/reworded.md", AFTER.replace("Basic: €59", "Basic: €60"))
    agent.delete("/deleted.md")
    synced()
    agent.put("/unsynced.md", f"Intro\r\n{AFTER}")
    said = text_of(apply(editor, undo(editor, result)))
    assert "Incomplete." in said
    assert "has been changed again since" in said
    assert contents(workspace, store) == {
        "/untouched.md": BEFORE,
        "/synced.md": f"{BEFORE}\r\n- Team: €59",
        "/unsynced.md": f"Intro\r\n{BEFORE}",
        "/reworded.md": AFTER.replace("Basic: €59", "Basic: €60"),
    }


def test_undo_works_once_even_after_the_api_has_let_the_old_version_expire(editor, workspace, store, other):
    old = other.put("/a.md", BEFORE, ago(days=90))
    result = apply(editor, preview(editor, "€49", "€59"))
    workspace.expire([old])
    synced(full=True)
    assert Version.objects.get(id=old).kept_until > ago(days=-29)
    assert "Finished." in text_of(apply(editor, undo(editor, result)))
    assert contents(workspace, store) == {"/a.md": BEFORE}
    assert "can be undone once" in text_of(undo(editor, result))


@pytest.mark.parametrize(
    ("days", "offered"), [(purge.TRASH_KEEPS.days - 1, True), (purge.TRASH_KEEPS.days, False)]
)
def test_undo_is_offered_for_thirty_days(editor, other, days, offered):
    other.put("/a.md", BEFORE)
    result = apply(editor, preview(editor, "€49", "€59"))
    Plan.objects.update(ended_at=ago(days=days))
    assert ("Undo…" in text_of(editor.get(result.wsgi_request.path))) == offered


def test_undo_does_not_bring_back_redacted_text(editor, workspace, store, other):
    old = other.put("/a.md", BEFORE)
    page = undo(editor, apply(editor, preview(editor, "€49", "€59")))
    workspace.redact(store, old)
    assert "Incomplete." in text_of(apply(editor, page))
    assert contents(workspace, store) == {"/a.md": AFTER}
