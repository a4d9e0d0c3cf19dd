"""A store for each customer, a store that the team shares, and the erasure of the first few customers."""

import json

from tests.erasure.customers import identity
from tests.writers import ago

ERASE = ("erase_people", "-", "--delete-stores", "--apply", "--json")
PEOPLE_A_TABLE = 5
# From here on all family names are equally long, so that none is a part of another.
_FIRST_NUMBER = 10_000
_LIKES = ("e-mail over phone", "morning deliveries", "the dark roast", "short answers", "invoices as PDF")
_EVENTS = ("came two days late", "arrived damaged", "was left with a neighbour", "was charged twice")
_OUTCOMES = ("Sent a replacement.", "Refunded it.", "Asked for a photo.", "Passed it to a team lead.")


def _customer(number):
    return identity(_FIRST_NUMBER + number)


def plant(lab, customers, *, mentioned):
    """Each customer has a session, 3 memories and 6 versions. The team's tables list the first few."""
    workspace = lab.workspace
    with workspace.bulk():
        lab.stores = [_plant_one(workspace, lab.prose.rng, number) for number in range(customers)]
        team = workspace.create_store("Team notes", at=ago(days=20))["id"]
        for first in range(0, mentioned, PEOPLE_A_TABLE):
            people = map(_customer, range(first, first + PEOPLE_A_TABLE))
            rows = "".join(f"| {name} | {email} | call back |\n" for name, email, _ in people)
            table = f"| Name | E-mail | Next |\n|---|---|---|\n{rows}"
            workspace.create_memory(team, f"/calls/{first}.md", table, at=ago(days=10))
    lab.stores.append(team)


def _plant_one(workspace, rng, number):
    name, email, customer_id = _customer(number)
    days = rng.uniform(8, 28)
    at = ago(days=days)
    store = workspace.create_store(f"user_{number:04x}", "", {"customer_id": customer_id}, at=at)["id"]
    by = workspace.create_session(title="Ticket", stores=[store], at=at)["id"]
    workspace.create_memory(store, "/profile.md", f"- Name: {name}\n- E-mail: {email}\n", by=by, at=at)
    likes = "".join(f"- Prefers {each}.\n" for each in rng.sample(_LIKES, 2))
    workspace.create_memory(store, "/preferences.md", likes, by=by, at=at)
    history = _event(rng, number, 0)
    memory = workspace.create_memory(store, "/history.md", history, by=by, at=at)["id"]
    for later in (1, 2, 3):
        history += _event(rng, number, later)
        workspace.update_memory(store, memory, content=history, by=by, at=ago(days=days - later))
    return store


def _event(rng, customer, order):
    """No two customers share an order number, as an erasure would ask about it."""
    return f"- Order ORD-{100_000 + customer}{order} {rng.choice(_EVENTS)}. {rng.choice(_OUTCOMES)}\n"


def request_list(count):
    rows = [f"R-{number},{','.join(_customer(number))}\n" for number in range(count)]
    return "Ticket,Full name,E-mail address,Customer id\n" + "".join(rows)


def check_erased(lab, ran, count):
    """Every receipt is complete, and the API has lost just these customers."""
    assert [json.loads(line)["status"] for line in ran.out.splitlines()] == ["complete"] * count
    assert {store["id"] for store in lab.workspace.stores()} == set(lab.stores[count:])
    tables = json.dumps(lab.workspace.versions(lab.stores[-1]))
    assert not any(value in tables for number in range(count) for value in _customer(number))
