import pytest

from tests.support import contents, submit, synced, text_of, url_of


def save(editor, workspace, store, path, before, after):
    memory = workspace.create_memory(store, path, before)
    synced()
    return submit(editor, editor.get(url_of(memory, "edit/")), content=after)


@pytest.mark.parametrize(
    ("path", "before", "after", "said"),
    [
        ("/a.json", '{"a": 1}', '{"a": 1,}', "not valid JSON"),
        ("/a.md", "---\na: b\n---\nText", "---\na: b: c\n---\nText", "front matter is not valid"),
        ("/a.md", "---\na: b\n---\nText", "---\na: b\nText", "front matter can no longer be read"),
    ],
)
def test_text_that_stops_parsing_is_saved_only_when_confirmed(
    editor, workspace, store, path, before, after, said
):
    page = save(editor, workspace, store, path, before, after)
    assert said in text_of(page)
    assert said in text_of(submit(editor, page))
    assert contents(workspace, store) == {path: before}
    submit(editor, page, unparsed="on")
    assert contents(workspace, store) == {path: after}


@pytest.mark.parametrize(("path", "before"), [("/a.json", "{"), ("/a.md", "---\na: b\n---\n")])
def test_what_never_parsed_or_loses_its_front_matter_is_just_saved(editor, workspace, store, path, before):
    save(editor, workspace, store, path, before, "{{")
    assert contents(workspace, store) == {path: "{{"}
