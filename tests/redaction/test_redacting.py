import pytest

from console.sandbox import Fault
from tests.forms import fields_of
from tests.redacting import opened, previewed, redacted
from tests.support import history_of, submit, synced, text_of, write_versions, writes

TEXTS = (
    "hello\n",
    "hello\nmail ann@example.com\n",
    "bye\nAnn@Example.com\n",
    "hello\nmail ann@example.com\n",
)


@pytest.fixture
def made(workspace, store):
    found = write_versions(workspace, store, "/a.md", *TEXTS, "clean\n")
    synced()
    return found


def test_versions_with_identical_text_are_already_ticked(compliance, workspace, made):
    memory, ids = made
    page = opened(compliance, memory, ids[1])
    assert set(fields_of(page)["version"]) == {ids[1], ids[3]}
    done = submit(compliance, page, do="redact", reference="PRIV-9")
    assert history_of(workspace, memory) == [TEXTS[0], None, TEXTS[2], None, "clean\n"]
    assert "Redacted by compliance-person just now · PRIV-9" in text_of(done)


def test_selected_text_ticks_every_version_that_holds_it_before_anything_is_redacted(
    compliance, sandbox, made
):
    memory, ids = made
    page = submit(compliance, opened(compliance, memory, ids[1]), do="redact", selected="ann@example.com")
    assert writes(sandbox) == []
    assert set(fields_of(page)["version"]) == set(ids[1:4])


def test_if_the_current_version_is_among_them_it_is_cleaned_first(compliance, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", *TEXTS)
    synced()
    editor = submit(compliance, opened(compliance, memory, ids[1]), do="redact")
    assert "Clean the current version" in text_of(editor)
    assert "unchanged" in text_of(submit(compliance, editor, do="continue"))
    preview = submit(compliance, editor, do="continue", content="hello\r\nmail\r\n")
    assert "Pieces removed Untick one that is not sensitive. ann@example.com" in text_of(preview)
    submit(compliance, preview, do="redact")
    assert history_of(workspace, memory) == ["hello\n", None, None, None, "hello\nmail\n"]


def test_a_version_unticked_on_the_first_screen_stays_unticked(compliance, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", *TEXTS)
    synced()
    page = submit(compliance, opened(compliance, memory, ids[1]), do="find", selected="ann@example.com")
    editor = submit(compliance, page, do="continue", version=[ids[1], ids[3]])
    preview = submit(compliance, editor, do="continue", content="hello\nmail\n")
    assert fields_of(preview)["version"] == [ids[1]]


def test_an_unticked_version_is_spared_and_reported(compliance, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", *TEXTS)
    synced()
    page = submit(
        compliance, previewed(compliance, memory, content="hello\nmail\n"), do="redact", version=[ids[1]]
    )
    assert history_of(workspace, memory) == ["hello\n", None, TEXTS[2], None, "hello\nmail\n"]
    assert "This version still holds the text. It was not ticked" in text_of(page)


def test_a_name_in_the_path_is_a_piece_too(compliance, workspace, store):
    memory, _ = write_versions(workspace, store, "/people/ann-lee.md", "one", "two")
    synced()
    redacted(compliance, memory, path="/people/customer.md")
    assert [version["path"] for version in workspace.versions(store)] == ["/people/customer.md", None, None]


def test_the_preview_warns_if_the_new_text_still_holds_a_piece(compliance, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", "key hunter22 here\nand hunter22 there\n")
    synced()
    page = previewed(compliance, memory, content="key here\nand hunter22 there\n")
    assert "still holds hunter22" in text_of(page)


def test_a_reference_may_not_hold_the_text(compliance, sandbox, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", *TEXTS)
    synced()
    preview = previewed(compliance, memory, content="hello\nmail\n")
    assert "reference holds" in text_of(
        submit(compliance, preview, do="redact", reference="re ann@example.com")
    )
    assert writes(sandbox) == []


def test_in_an_archived_store_the_only_choice_is_to_delete(compliance, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "secret")
    workspace.archive_store(store)
    synced()
    assert "content" not in fields_of(opened(compliance, memory, ids[0]))
    assert "archived" in text_of(previewed(compliance, memory, content="clean"))
    redacted(compliance, memory, delete="on")
    assert history_of(workspace, memory) == [None, None]


def test_a_failed_redaction_says_what_remains_and_can_be_retried(compliance, sandbox, workspace, made):
    memory, ids = made
    sandbox.faults.append(fault := Fault("POST", "/redact$", status=503, skip=1, times=None))
    page = submit(compliance, opened(compliance, memory, ids[1]), do="redact")
    assert "still holding the text: 1 version" in text_of(page)
    sandbox.faults.remove(fault)
    assert "Finished" in text_of(submit(compliance, page, do="retry"))
    assert history_of(workspace, memory).count(None) == 2


def test_a_deletion_record_that_the_api_keeps_is_reported(compliance, sandbox, workspace, made):
    sandbox.quirks.deleted_versions_redactable = False
    assert "its path remains" in text_of(redacted(compliance, made[0], delete="on"))
    assert set(history_of(workspace, made[0])) == {None}


def test_a_version_redacted_elsewhere_just_now_counts_as_done(compliance, sandbox, workspace, store, made):
    memory, ids = made
    sandbox.quirks.redact_twice_fails = True
    sandbox.faults.append(Fault("POST", "/redact$", hook=lambda: workspace.redact(store, ids[0])))
    assert "Redacted 1 version." in text_of(
        submit(compliance, opened(compliance, memory, ids[0]), do="redact")
    )


def test_an_editor_cannot_redact(editor, made):
    assert opened(editor, made[0], made[1][0]).status_code == 403


def test_continue_never_redacts_even_if_an_agent_wrote_meanwhile(compliance, sandbox, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", *TEXTS)
    synced()
    page = opened(compliance, memory, ids[1])
    workspace.update_memory(store, memory["id"], content="still ann@example.com")
    page = submit(compliance, page, do="continue")
    assert "check the ticks again" in text_of(page)
    submit(compliance, page, do="continue")
    assert writes(sandbox) == []


def test_going_back_does_not_lose_an_agents_write(compliance, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", "key hunter22\n")
    synced()
    preview = previewed(compliance, memory, content="key\n")
    workspace.update_memory(store, memory["id"], content="key hunter22\ntheirs\n")
    assert fields_of(submit(compliance, preview, do="back"))["content"] == ["key hunter22\r\ntheirs\r\n"]
