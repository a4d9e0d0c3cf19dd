"""Hostile text in the fields of the everyday pages, in front matter and in link targets."""

import pytest

from console import worker
from tests.crawling import crawl
from tests.promises.hostile import ESCAPES, LINKS, MARKUP, TEXT, check, controls_in
from tests.support import command, synced, text_of, url_of

TYPED = [MARKUP, f"evil {ESCAPES}\r\n{LINKS}", "evil\0", "evil" * 300]
TARGET = "/evil'onclick=evil().md"
NOTE = f"""\
---
name: "<img src=x onerror=evil()>\u202e"
"<b hx-get=evil>\\e[2J": ["\\0\\a\\u202e", "{{{{ 7|add:7 }}}}"]
---
- [there]({TARGET}) [gone](<evil"onclick=evil()\u202e.md>) [coded](evil%00%1b%0d%0a%E2%80%AE.md)
- [[evil"onclick=evil()\x1b\u202e]] [[evil"onclick=evil()]] [far](//evil.example/a.md)
{TEXT}
"""

# Each form: its address, what makes it valid, and the fields that take text.
FORMS = [
    ("/search/", {"q": "hostile"}, "q since zone"),
    ("{search}replace/", {"old": "hostile", "new": "tame"}, "old new"),
    ("/review/", {}, "typed"),
    ("/review/export/", {}, "author since"),
    ("/stores/", {}, "q"),
    ("/stores/new/", {"name": "New", "key": "k", "value": "v"}, "name description key value"),
    ("/stores/{store}/tree/", {}, "q"),
    ("/stores/{store}/prune/", {"action": "move", "folder": "/", "to": "/old"}, "folder to older_than"),
    ("/stores/{store}/restore/", {}, "to zone"),
    (
        "/sessions/new/",
        {"do": "start", "agent": "{agent}", "environment": "{environment}", "attached": "{store}"},
        "title agent instructions-{store}",
    ),
    ("/dreams/new/?store={store}", {"session": "{session}", "model": "m"}, "model instructions more"),
    ("/users/", {"do": "invite", "role": "viewer"}, "note q"),
]


@pytest.fixture
def ids(workspace):
    store = workspace.create_store(f"{MARKUP}\u202e", TEXT, {MARKUP[:64]: TEXT})["id"]
    session = workspace.create_session(f"+{MARKUP}{ESCAPES}", [store], agent_name=f"@{MARKUP}{ESCAPES}")
    workspace.create_memory(store, "/MEMORY.md", NOTE, by=session["id"])
    workspace.create_memory(store, f"/{MARKUP}.md", NOTE, by=session["id"])
    target = workspace.create_memory(store, TARGET, "hostile", by=session["id"])
    synced()
    worker.once()
    return {
        "store": store,
        "session": session["id"],
        "agent": session["agent"]["id"],
        "environment": session["environment_id"],
        "target": url_of(target),
    }


@pytest.mark.parametrize(("url", "valid", "fields"), FORMS, ids=[form[0] for form in FORMS])
def test_every_field_takes_it_as_text_or_refuses_it(admin, ids, url, valid, fields):
    url = url.format(search=admin.post("/search/", {"q": "hostile"}).url, **ids)
    valid = {name: value.format(**ids) for name, value in valid.items()}
    for field in fields.format(**ids).split():
        for typed in TYPED:
            response = admin.post(url, valid | {field: typed}, follow=True)
            assert response.status_code not in (404, 405)
            check(response)


def test_signing_in_and_joining_take_it_as_text(admin, client):
    invitation = admin.post("/users/", {"do": "invite", "role": "viewer", "note": TYPED[1]}, follow=True)
    link = next(word for word in text_of(invitation).split() if "/join/" in word)
    check(admin.get("/users/"))
    for typed in TYPED:
        check(client.post(link, {"username": typed, "password1": typed, "password2": ""}))
        check(client.post("/accounts/login/", {"username": typed, "password": typed, "next": typed}))


def test_front_matter_and_link_targets_stay_text(editor, ids):
    pages = crawl(editor, [f"/stores/{ids['store']}/health/", ids["target"], f"{ids['target']}delete/"])
    for page in pages:
        check(page)
    said = " ".join(text_of(page) for page in pages if "html" in page["Content-Type"])
    assert "Linked from" in said
    assert "This breaks 2 links" in said
    assert 'links to [[evil"onclick' in said


def test_commands_print_no_escape(ids):
    for ran in (
        command("replace_text", stdin=f"hostile\n{ESCAPES}\n"),
        command("undo_session", ids["session"]),
        command("search", "--show", stdin="hostile"),
    ):
        assert "evil" in ran.out
        assert controls_in(ran.out + ran.err) == []
