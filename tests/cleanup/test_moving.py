import pytest

from tests.cleanup.helpers import apply, preview, undo, write
from tests.support import contents, synced, text_of

NOTES = [("/notes/a.md", "a", 50), ("/notes/deep/b.md", "b", 50), ("/notes/old/c.md", "c", 50)]


@pytest.mark.parametrize(
    ("fields", "paths"),
    [
        ({"folder": "/notes", "to": "kept/"}, ["/kept/a.md", "/kept/deep/b.md", "/kept/old/c.md"]),
        ({"folder": "/notes", "to": "/"}, ["/a.md", "/deep/b.md", "/old/c.md"]),
        ({"folder": "/notes/deep", "to": "/notes"}, ["/notes/a.md", "/notes/b.md", "/notes/old/c.md"]),
        (
            {"folder": "/notes", "to": "/notes/old"},
            ["/notes/old/a.md", "/notes/old/deep/b.md", "/notes/old/c.md"],
        ),
        ({"older_than": 9, "to": "/x"}, ["/x/notes/a.md", "/x/notes/deep/b.md", "/x/notes/old/c.md"]),
        ({"older_than": 9, "to": "/x", "flatten": "on"}, ["/x/a.md", "/x/b.md", "/x/c.md"]),
    ],
)
def test_a_move_renames_and_undo_moves_back(editor, workspace, store, fields, paths):
    write(workspace, store, *NOTES)
    before = contents(workspace, store)
    result = apply(editor, preview(editor, store, action="move", **fields))
    assert contents(workspace, store) == dict(zip(paths, "abc", strict=True))
    apply(editor, undo(editor, result))
    assert contents(workspace, store) == before


def test_conflicts_are_held_back_and_the_rest_move(editor, workspace, store):
    movers = [(path, path, 1) for path in ("/n/taken", "/n/folder", "/n/1/twin", "/n/2/twin")]
    write(workspace, store, *movers, ("/to/taken", "stays", 1), ("/to/folder/x", "stays", 1))
    result = apply(editor, preview(editor, store, action="move", folder="/n", to="/to", flatten="on"))
    assert "1 done, 3 held back" in text_of(result)
    assert contents(workspace, store)["/to/twin"] == "/n/1/twin"
    assert contents(workspace, store)["/to/taken"] == "stays"


def test_a_path_that_would_be_too_deep_is_held_back(editor, workspace, store):
    write(workspace, store, *NOTES)
    page = text_of(preview(editor, store, action="move", folder="/notes", to="/d" * 19))
    assert "Move 1 memory" in page and "21 levels deep" in page


def test_undo_keeps_later_edits_after_the_old_version_expired(editor, workspace, store):
    made = write(workspace, store, *NOTES)
    result = apply(editor, preview(editor, store, action="move", folder="/notes", to="/x"))
    for text in ("one", "two", "three"):
        workspace.update_memory(store, made["/notes/a.md"]["id"], content=text)
    workspace.update_memory(store, made["/notes/deep/b.md"]["id"], path="/elsewhere.md")
    assert workspace.expire_old() == 1
    synced(full=True)
    assert "2 done, 1 held back" in text_of(apply(editor, undo(editor, result)))
    assert contents(workspace, store) == {
        "/notes/a.md": "three",
        "/elsewhere.md": "b",
        "/notes/old/c.md": "c",
    }
