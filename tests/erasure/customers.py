"""Many customers with a store each, some of whom ask to be erased."""

import json

_SYLLABLES = ("ba", "ko", "mi", "ru", "te", "lo", "sa", "ne", "vi", "du")


def identity(number):
    family = "".join(_SYLLABLES[int(digit)] for digit in f"{number:04}")
    return f"Alma {family.capitalize()}son", f"{family}@example.org", f"C-{50000 + number}"


def plant(workspace, customers, *, mentioned):
    """The first `mentioned` customers are also in a shared store, five to a table. Returns its id."""
    with workspace.bulk():
        for number in range(customers):
            name, email, customer_id = identity(number)
            store = workspace.create_store(f"user_{number:04x}", "", {"customer_id": customer_id})["id"]
            workspace.create_memory(store, "/profile.md", f"- Name: {name}\n- E-mail: {email}\n- Likes tea\n")
        team = workspace.create_store("Team notes")["id"]
        for first in range(0, mentioned, 5):
            people = map(identity, range(first, min(first + 5, mentioned)))
            rows = "".join(f"| {name} | {email} | call back |\n" for name, email, _ in people)
            workspace.create_memory(
                team, f"/calls/{first}.md", f"| Name | E-mail | Next |\n|---|---|---|\n{rows}"
            )
    return team


def quiet_store(workspace):
    """The id of a planted store that no request concerns."""
    return next(store["id"] for store in workspace.stores() if store["name"] == "user_0014")


def request_list(count):
    rows = [f"R-{number},{','.join(identity(number))}\n" for number in range(count)]
    return "Ticket,Full name,E-mail address,Customer id\n" + "".join(rows)


def still_there(workspace, count):
    """The references of the first `count` customers of whom the server still has anything."""
    everything = json.dumps([[store, workspace.versions(store["id"])] for store in workspace.stores()])
    return {f"R-{number}" for number in range(count) if any(each in everything for each in identity(number))}
