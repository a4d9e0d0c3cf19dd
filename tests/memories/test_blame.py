import re

from console.sandbox import Fault
from tests.support import synced, text_of, url_of, write_versions


def blamed(response):
    """The version number beside each line, None for unknown, or the one above where it repeats."""
    found = []
    for cell in re.findall(r'<div class="gutter">(.*?)</div>', response.content.decode(), re.DOTALL):
        number = re.search(r"Version (\d+)", cell)
        found.append(int(number[1]) if number else None if cell else found[-1])
    return found


def test_each_line_names_the_version_and_author_that_brought_it_in(viewer, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "one\ntwo\n", "one\ntwo\nthree\n")
    session = workspace.create_session(title="Ticket", stores=[store])["id"]
    workspace.update_memory(store, memory["id"], content="one\n<i>2</i>\nthree\n", by=session)
    page = viewer.get(url_of(memory, "?tab=blame"))
    assert blamed(page) == [1, 3, 2]
    assert f"/sessions/{session}/" in page.content.decode() and "<i>2" not in page.content.decode()
    assert blamed(viewer.get(url_of(memory, f"versions/{ids[1]}/?tab=blame"))) == [1, 1, 2]


def test_lines_from_a_version_redacted_elsewhere_are_unknown(viewer, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "a\n", "a\nb\n", "a\nb\nc\n", "a\nb\nc\nd\n")
    assert blamed(viewer.get(url_of(memory, "?tab=blame"))) == [1, 2, 3, 4]
    workspace.redact(store, ids[1])
    assert blamed(viewer.get(url_of(memory, "?tab=blame"))) == [1, None, None, 4]


def test_lines_from_expired_history_are_unknown(viewer, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "a\n", "a\nb\n", "a\nb\nc\n")
    synced()
    workspace.expire(ids[:1])
    assert blamed(viewer.get(url_of(memory, "?tab=blame"))) == [None, None, 2]


def test_a_line_from_an_expired_version_is_not_blamed_on_the_next(viewer, workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "a\n", "a\nb\n", "a\nb\nc\n", "a\nb\nc\nd\n")
    synced()
    workspace.expire(ids[1:2])
    assert blamed(viewer.get(url_of(memory, "?tab=blame")))[1:] == [None, None, 3]


def test_a_long_history_checks_only_the_versions_that_the_answer_rests_on(viewer, sandbox, workspace, store):
    texts = ["title\n", "title\nold\n", *(f"title\nold\ncount {n}\n" for n in range(300))]
    with workspace.bulk():
        memory, ids = write_versions(workspace, store, "/a.md", *texts)
    synced()
    assert "Tracing each line through 302 versions" in text_of(viewer.get(url_of(memory, "?tab=blame")))
    sandbox.calls.clear()
    assert blamed(viewer.get(url_of(memory, f"versions/{ids[-1]}/blame/"))) == [1, 2, 302]
    assert len(sandbox.calls) == 3
    workspace.redact(store, ids[1])
    assert blamed(viewer.get(url_of(memory, f"versions/{ids[-1]}/blame/"))) == [1, None, 302]


def test_a_long_log_is_checked_by_listing_and_not_line_by_line(viewer, sandbox, workspace, store):
    texts = ["".join(f"entry {n}\n" for n in range(count)) for count in range(1, 151)]
    with workspace.bulk():
        memory, ids = write_versions(workspace, store, "/log.md", *texts)
    synced()
    workspace.redact(store, ids[2])
    sandbox.calls.clear()
    assert blamed(viewer.get(url_of(memory, f"versions/{ids[-1]}/blame/")))[:5] == [1, 2, None, None, 5]
    assert len(sandbox.calls) == 3


def test_only_the_current_text_shows_while_the_api_is_down(viewer, sandbox, workspace, store):
    memory, _ = write_versions(workspace, store, "/a.md", "one\n", "one\ntwo\n")
    synced()
    sandbox.faults.append(Fault(status=500, times=None))
    page = viewer.get(url_of(memory, "?tab=blame"))
    assert blamed(page) == [] and "one two" in text_of(page) and "Who wrote each line" in text_of(page)
