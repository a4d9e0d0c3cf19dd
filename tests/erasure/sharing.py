"""Several requests, and a memory that lists their people."""

from django.db import connections

from console import budget
from console.erasure import approval, cases, runner
from console.erasure.person import requests
from console.mirror import store_list
from console.models import Erasure
from tests.erasure.batches import add_list
from tests.erasure.customers import identity, request_list
from tests.support import SYSTEM, synced, write_versions

UPDATE = ("POST", "/memories/[^/]+$")
REREAD = ("GET", "/memories/[^/]+$")


def table(*numbers):
    rows = "".join(f"| {name} | {email} | call back |\n" for name, email, _ in map(identity, numbers))
    return f"| Name | E-mail | Next |\n|---|---|---|\n{rows}"


def opened(client, how_many=3):
    synced()
    add_list(client, request_list(how_many))
    return list(Erasure.objects.order_by("reference"))


def approve(batch, by=SYSTEM):
    for case in batch:
        case.refresh_from_db()
        requests.approve(case, seen=requests.scan_for_page(case).work.digest(), by=by)


def done(reference):
    """How many memories its receipt says were cleaned, and how many versions redacted."""
    counts = Erasure.objects.get(reference=reference).receipt["counts"]
    return counts["memories_cleaned"], counts["versions_redacted"]


def from_the_server(action):
    """For a fault's hook, which runs on one of the sandbox's threads."""

    def hook():
        action()
        connections.close_all()

    return hook


def addresses(*numbers):
    return "".join(f"To: {identity(number)[1]}\n" for number in numbers)


def approved_texts(workspace, number, *versions):
    """A new workspace with one memory, and a case for each of the first three people's addresses."""
    for old in workspace.stores():
        workspace.delete_store(old["id"])
    store_list.refresh(budget.get_client(), accept_vanished=True)
    store = workspace.create_store("Desk")["id"]
    memory, *_ = write_versions(workspace, store, "/calls.md", *versions)
    batch = [
        cases.open_text_case(
            reference=f"T-{number}-{person}", terms=identity(person)[1], scope=[], by=SYSTEM, flags={}
        )
        for person in range(3)
    ]
    runner.finish(batch)
    for case in batch:
        approval.approve(case, by=SYSTEM)
    return memory, batch
