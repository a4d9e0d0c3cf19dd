"""A workspace in which one person turns up in every kind of place."""

import json
from types import SimpleNamespace

from console.erasure import hooks
from console.models import Erasure
from console.text.matching import for_erasure
from tests.support import command, submit, write_versions

NAME, EMAIL = "Ann Leroux", "ann@example.com"
TERMS = f"{NAME}\n{EMAIL}\n"


def spread(workspace):
    desk = workspace.create_store("Desk", f"Includes {NAME}", {"vip": EMAIL, NAME: "yes", "team": "red"})[
        "id"
    ]
    old = workspace.create_store("Old desk")["id"]
    session = workspace.create_session(title="Ticket 7", stores=[desk])["id"]
    found = SimpleNamespace(desk=desk, old=old, session=session)
    found.mention, _ = write_versions(
        workspace, desk, "/a.md", "hello\r\n", f"hello\r\nAsk {NAME} first.\r\n", by=session
    )
    found.earlier, _ = write_versions(workspace, desk, "/b.md", f"mail {EMAIL}", "nothing now")
    found.named, _ = write_versions(workspace, desk, "/people/ann-leroux.md", "likes tea")
    found.deleted, _ = write_versions(workspace, desk, "/c.md", f"{NAME} called")
    workspace.delete_memory(desk, found.deleted["id"])
    found.bystander, _ = write_versions(workspace, desk, "/d.md", "Joann Lerouxel and joann@example.com")
    found.archived, _ = write_versions(workspace, old, "/t.md", f"{NAME} complained")
    workspace.archive_store(old)
    return found


def traces(workspace, terms=TERMS):
    """The ids of whatever the server still has with a term in it."""
    matcher = for_erasure(terms.splitlines())
    found = []
    for store in workspace.stores():
        if matcher.matches(store["name"], store["description"], json.dumps(store["metadata"])):
            found.append(store["id"])
        for version in workspace.versions(store["id"]):
            if matcher.matches(version["content"] or "", version["path"] or ""):
                found.append(version["id"])
    return found


def erase(*flags, terms=TERMS):
    """Runs the command, and returns the receipt."""
    ran = command("erase", "--reference", "PRIV-1", "--apply", "--json", *flags, stdin=terms)
    receipt = json.loads(ran.out)
    assert ran.code == (receipt["status"] != "complete")
    return receipt


def preview(client, terms=TERMS, **fields):
    url = client.post("/erasures/new/", {"do": "find", "reference": "PRIV-1", "terms": terms, **fields})[
        "Location"
    ]
    return after_the_worker(client, url)


def after_the_worker(client, url):
    while hooks.run_erasures(0):
        pass
    return client.get(url)


def finish(client, page, **choices):
    return after_the_worker(client, submit(client, page, do="erase", **choices).wsgi_request.path)


def choice(memory):
    """The name of the preview's field for a memory, or for a store's id."""
    where = {"memory_id": "", "store_id": memory} if isinstance(memory, str) else {"memory_id": memory["id"]}
    return f"choice-{Erasure.objects.latest('created_at').matches.get(**where).id}"
