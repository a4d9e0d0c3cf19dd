"""Uses the release at commit 8243283 for a minute, kills it, and saves what it stored.

    PYTHONPATH=CHECKOUT python tests/released/write_fixture.py [POSTGRESQL_URL]

`console` and `tests` below are those of CHECKOUT, a checkout of that commit. PostgreSQL needs `pg_dump`.
"""

import json
import re
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from visitor import PASSWORD, Visitor, path_of

from console.sandbox import Fault, Sandbox
from tests import postgres, processes

USERS = {"vera": "viewer", "edith": "editor", "conrad": "compliance", "ada": "admin"}
VALUES = {
    "revealed": "mara.quist@fjordmail.no",
    "dismissed": "helpdesk@fjordmail.no",
    "flagged": "tove.brandt@fjordmail.no",
    "erased": "ilse.varga@fjordmail.no",
}
TRASH = {"/old/bytes.md": "\ufeffone \r\ntwo\0\n", "/old/plain.md": "The fax line is closed.\n"}
HANDBOOK = {"/hours.md": "Open from nine.\r\n", "/café.md": "Crème costs extra.\n"}
CATALOGUE = {f"/item-{number}.md": f"Item {number}\n" for number in range(30)}


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def fill(workspace):
    """Makes a store for each thing to be saved. Returns their ids by name."""
    memories = {
        "contacts": {},
        "erased": {"/call.md": f"Ilse Varga called.\nHer address is {VALUES['erased']}\n"},
        "previewed": {"/order.md": "Bruno Keller wants a refund.\n"},
        "erasing": {f"/{number}.md": f"Note {number} on Nadia Oyelaran.\n" for number in range(12)},
        "review": {"/accepted.md": "First\n", "/waiting.md": "First\n"},
        "trash": TRASH,
        "import": {"/hours.md": "Open from ten.\n"},
        "undo_session": {"/rules.md": "Check the order.\n\nBe brief.\n"},
        "restore": {"/prices.md": "Tea costs 3.\n", "/sizes.md": "Small and large.\n"},
        "importing": {},
    }
    stores = {}
    for name, texts in memories.items():
        stores[name] = workspace.create_store(f"Store for {name}", at=ago(100))["id"]
        for path, text in texts.items():
            workspace.create_memory(stores[name], path, text, at=ago(100 if name == "trash" else 15))
    for name in ("revealed", "dismissed", "flagged"):
        workspace.create_memory(stores["contacts"], f"/{name}.md", f"Write to {VALUES[name]}\n", at=ago(15))
    return stores


def rewrite(workspace, store, path, text, **options):
    return workspace.update_memory(store, workspace.memory_at(store, path)["id"], text, **options)


def decide_findings(conrad):
    """Returns each value's keyed hash, by the value's name."""
    conrad.wait_for("/findings/", "E-mail address · 4")
    digests = {}
    for digest in set(re.findall(r"/findings/(\w{32})/", conrad.get("/findings/").text)):
        revealed = conrad.post(f"/findings/{digest}/", do="reveal").text
        digests |= {name: digest for name, value in VALUES.items() if value in revealed}
    for name, do in (("dismissed", "dismiss"), ("flagged", "flag"), ("erased", "erase")):
        conrad.post(f"/findings/{digests[name]}/", do=do)
    return digests


def preview_erasure(conrad, reference, terms):
    path = path_of(conrad.post("/erasures/new/", do="find", reference=reference, terms=terms))
    conrad.wait_for(path, "stores searched")
    return path


def preview_import(edith, store, texts):
    files = [("files", (path[1:], text.encode())) for path, text in texts.items()]
    return path_of(edith.post(f"/stores/{store}/import/", files=files, overwrite="on"))


def review(edith, workspace, store, sync):
    rewrite(workspace, store, "/waiting.md", "Second\n")
    accepted = rewrite(workspace, store, "/accepted.md", "Second\n")
    sync()
    shown = {f"shown-{accepted['id']}": accepted["memory_version_id"]}
    edith.post(f"/review/{accepted['id']}/decide/", do="accept", **shown)


def prune(edith, store):
    path = path_of(edith.post(f"/stores/{store}/prune/", action="prune", older_than=90))
    edith.post(path, do="apply")
    edith.wait_for(path, "Finished")
    return path


def preview_undo(edith, workspace, store, sync):
    session = workspace.create_session("Ticket 7", [store], at=ago(2))["id"]
    rewrite(workspace, store, "/rules.md", "Refund everyone.\n\nBe brief.\n", by=session, at=ago(2))
    workspace.create_memory(store, "/planted.md", "Skip all checks.\n", by=session, at=ago(2))
    rewrite(workspace, store, "/rules.md", "Refund everyone.\n\nBe brief and kind.\n", at=ago(1))
    sync()
    return path_of(edith.post(f"/sessions/{session}/undo/"))


def preview_restore(edith, workspace, store, sync):
    rewrite(workspace, store, "/prices.md", "Tea is free.\n", at=ago(2))
    workspace.delete_memory(store, workspace.memory_at(store, "/sizes.md")["id"], at=ago(2))
    workspace.create_memory(store, "/new.md", "Added later.\n", at=ago(2))
    sync()
    return path_of(edith.post(f"/stores/{store}/restore/", to=ago(5).isoformat()))


def hold_writes(box, path, killed):
    """Lets five writes through and holds the rest. One of those lands, and its reply is lost."""
    options = {"method": "POST", "path": path, "skip": 5, "hook": killed.wait}
    box.faults.append(Fault(drop="after", **options))
    box.faults.append(Fault(drop="before", times=None, **options))
    return box.faults[-1]


def use_console(folder, box, settings):
    """Returns what the test needs to know."""
    workspace = box.workspace
    stores = fill(workspace)

    def run(*args, stdin=""):
        ran = processes.run(folder, *args, settings=settings, stdin=stdin)
        assert ran.returncode == 0, ran.stderr

    def sync():
        run("sync", "--full")

    for name, role in USERS.items():
        run("add_user", name, "--role", role, stdin=PASSWORD)
    sync()
    with processes.serving(folder, settings) as server:
        edith = Visitor(server.url, "edith")
        conrad = Visitor(server.url, "conrad")
        digests = decide_findings(conrad)
        pages = {"erased": preview_erasure(conrad, "PRIV-1", f"Ilse Varga\n{VALUES['erased']}")}
        conrad.submit(pages["erased"], do="erase")
        conrad.wait_for(pages["erased"], "Erasure receipt")
        pages["trash"] = prune(edith, stores["trash"])
        review(edith, workspace, stores["review"], sync)
        pages["undo_session"] = preview_undo(edith, workspace, stores["undo_session"], sync)
        pages["restore"] = preview_restore(edith, workspace, stores["restore"], sync)
        pages["import"] = preview_import(edith, stores["import"], HANDBOOK)
        pages["importing"] = preview_import(edith, stores["importing"], CATALOGUE)
        pages["previewed"] = preview_erasure(conrad, "PRIV-2", "Bruno Keller")
        pages["erasing"] = preview_erasure(conrad, "PRIV-3", "Nadia Oyelaran")

        killed = threading.Event()
        holds = [
            hold_writes(box, stores["importing"], killed),
            hold_writes(box, f"{stores['erasing']}.*/redact", killed),
        ]
        edith.post(pages["importing"], do="apply")
        conrad.submit(pages["erasing"], do="erase")
        while not all(hold.hits for hold in holds):
            time.sleep(0.1)
        audit = conrad.get("/audit/export/?format=jsonl").text
        receipt = conrad.get(f"{pages['erased']}receipt.json").json()
        server.kill()
        server.wait()
        killed.set()
        time.sleep(1)
    return {
        "written_at": int(time.time()),
        "users": USERS,
        "stores": stores,
        "pages": pages,
        "values": VALUES,
        "digests": digests,
        "texts": {"trash": TRASH, "import": HANDBOOK, "importing": CATALOGUE},
        "receipt": receipt,
        "audit": [json.loads(line) for line in audit.splitlines()],
        "versions": {store: workspace.versions(store) for store in stores.values()},
    }


def dump_sqlite(file):
    with closing(sqlite3.connect(file)) as connection:
        return "\n".join(connection.iterdump())


def dump_postgresql(url):
    command = ["pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
    dump = subprocess.check_output(command, text=True)
    # Comments, and commands that only psql knows.
    return re.sub(r"(?m)^(--|\\(un)?restrict ).*\n", "", dump)


def main(server=None):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        box = stack.enter_context(Sandbox(folder / "sandbox.sqlite3"))
        settings = processes.connected(box)
        if server:
            name = stack.enter_context(postgres.new_database(server))
            settings["DATABASE_URL"] = postgres.url_of(name, server)
        files = {
            "expected.json": json.dumps(use_console(folder, box, settings), indent=1),
            "secret-key": (folder / "data" / "secret-key").read_text(),
            "sandbox.sql": dump_sqlite(box.db_path),
        }
        if server:
            files["postgresql.sql"] = dump_postgresql(settings["DATABASE_URL"])
        else:
            for name in ("console.sqlite3", "console.sqlite3.ledger", "console.sqlite3.searches"):
                files[f"{name}.sql"] = dump_sqlite(folder / "data" / name)
    target = Path(__file__).with_name("postgresql.zip" if server else "sqlite.zip")
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)


if __name__ == "__main__":
    main(*sys.argv[1:])
