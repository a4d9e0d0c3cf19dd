"""Generates a seeded workspace of customers' notes, and remembers whose each piece of text is.

The texts come from a file in `wordings/`. An entry there is `basis extent|text`: the basis is what shows
whose it is, and the extent is `part` if all of it is about them, or `mention` if only the placeholders are.
"""

import random
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .cast import Customer, make_customers
from .workspace import ListWorkspace

WORDINGS = Path(__file__).parent / "wordings"
STYLES = ("named", "opaque", "shared")

_PLACEHOLDER = re.compile(r"<<(\w+)>>")
# These can be found only if the customer's own place records them.
_LEADS = {"email2", "address", "order", "nickname"}


class Piece(NamedTuple):
    text: str
    # Whose trace this is, and by what that can be known.
    owner: Customer | None = None
    basis: str = ""
    # Whose part it stands in.
    holder: Customer | None = None
    # A comma between records, which may go with either.
    is_glue: bool = False


def text_of(pieces):
    return "".join(piece.text for piece in pieces)


@dataclass
class World:
    workspace: ListWorkspace = field(default_factory=ListWorkspace)
    customers: list[Customer] = field(default_factory=list)
    # By version id, or by the id of a store or a session for its details.
    pieces: dict[str, list[Piece]] = field(default_factory=dict)
    # By the id of a store or a memory that is one customer's altogether.
    owners: dict[str, Customer] = field(default_factory=dict)


def generate(seed, language="en", customers=24, wording="first"):
    """`language` is `en` or `de`."""
    return _Writer(seed, language, customers, wording).write()


class _Writer:
    def __init__(self, seed, language, count, wording):
        self.rng = random.Random(f"{seed} {language}")
        self.wording = tomllib.loads((WORDINGS / f"{wording}-{language}.toml").read_text(encoding="utf-8"))
        self.world = World(customers=make_customers(self.rng, self.wording, language, count))
        self.workspace = self.world.workspace

    def write(self):
        customers = self.world.customers
        policy = self._store("Policies", {}, None)
        self._memory(policy, "/policy.md", [self._fill(self.wording["policy"], None)])
        for start in range(0, len(customers), 24):
            team = customers[start : start + 24]
            owner = self.rng.choice(team)
            shared = self._store(f"Team notes {start // 24 + 1}", {"owner": "<<email>>"}, owner, "email")
            index = []
            for customer in team:
                style = self.rng.choice(STYLES)
                own = [] if style == "shared" else [self._own_store(customer, style)]
                if style == "shared":
                    index.append(self._own_file(customer, shared))
                self._session(customer, [*own, shared, policy])
            self._memory(
                shared, "/MEMORY.md", [[Piece("# Index\n\n"), *(each for line in index for each in line)]]
            )
            for layout in self.wording["shared"]:
                self._shared_file(shared, layout, team)
        return self.world

    def _fill(self, template, customer, basis="", holder=None):
        rng = self.rng
        pieces = []
        for index, text in enumerate(_PLACEHOLDER.split(template)):
            if index % 2 == 0:
                pieces.append(Piece(text, holder=holder))
            elif text == "fact":
                pieces.append(Piece(rng.choice(self.wording["facts"]), customer, basis, holder))
            elif text == "date":
                pieces.append(Piece(f"2026-{rng.randint(1, 12):02d}-{rng.randint(1, 28):02d}", holder=holder))
            elif text == "number":
                pieces.append(Piece(str(rng.randint(100, 999)), holder=holder))
            elif text in self.wording["stock"]:
                pieces.append(Piece(rng.choice(self.wording["stock"][text]), holder=holder))
            else:
                pieces.append(Piece(customer.values[text], customer, basis, holder))
        return pieces

    def _entry(self, entries, customer):
        """A random one of the entries that can be written about this customer."""
        usable = [entry for entry in entries if self._can_use(entry, customer)]
        kind, _, template = self.rng.choice(usable).partition("|")
        basis, _, extent = kind.partition(" ")
        return self._fill(template, customer, basis, customer if extent == "part" else None)

    def _can_use(self, entry, customer):
        needed = set(_PLACEHOLDER.findall(entry)) & _LEADS
        basis = entry.partition(" ")[0]
        is_findable = basis not in ("id", "phone") or basis in {*customer.gives, *customer.recorded}
        return needed <= customer.recorded and is_findable

    def _store(self, name, metadata, customer, basis=""):
        filled = {key: self._fill(value, customer, basis) for key, value in metadata.items()}
        title = self._fill(name, customer, basis)
        store_id = self.workspace.add_store(
            text_of(title), {key: text_of(each) for key, each in filled.items()}
        )
        self.world.pieces[store_id] = [*title, *(piece for pieces in filled.values() for piece in pieces)]
        return store_id

    def _memory(self, store_id, path, versions):
        memory_id = self.workspace.add_memory(store_id, path, text_of(versions[0]))
        self.world.pieces[f"{memory_id}.0"] = versions[0]
        for pieces in versions[1:]:
            self._change(memory_id, pieces)
        return memory_id

    def _change(self, memory_id, pieces, path=None):
        self.workspace.write(memory_id, text_of(pieces), path)
        self.world.pieces[self.workspace.memories[memory_id][-1].id] = pieces

    def _profile(self, customer, choices):
        usable = [each for each in choices if customer.nickname or "<<nickname>>" not in each["text"]]
        profile = self.rng.choice(usable)
        customer.recorded |= set(_PLACEHOLDER.findall(profile["text"]))
        return profile["path"], self._fill(profile["text"], customer, "home", customer)

    def _own_store(self, customer, style):
        details = self.rng.choice(self.wording[style])
        store_id = self._store(
            details["name"].replace("<<hex>>", f"{self.rng.getrandbits(24):06x}"),
            details["metadata"],
            customer,
            "home",
        )
        self.world.owners[store_id] = customer
        path, profile = self._profile(customer, self.wording["profiles"])
        self._memory(store_id, path, [profile])
        for note in self.rng.sample(self.wording["notes"], 2):
            customer.recorded |= set(_PLACEHOLDER.findall(note["text"]))
            memory_id = self._memory(
                store_id, note["path"], [self._fill(note["text"], customer, "home", customer)]
            )
        if self.rng.random() < 0.3 and "<<order>>" not in note["text"]:
            self._change(memory_id, [])
        return store_id

    def _own_file(self, customer, store_id):
        """Returns the line that the index has for it."""
        template, profile = self._profile(customer, self.wording["files"])
        path = text_of(self._fill(template, customer))
        if any(version.path == path for version in self.workspace.contents(store_id)):
            path = path.replace(".", "-2.")
        memory_id = self._memory(store_id, path, [profile])
        self.world.owners[memory_id] = customer
        if self.rng.random() < 0.3:
            path = f"/archive/{len(self.workspace.memories):04d}{Path(path).suffix}"
            self._change(memory_id, profile, path)
        line = self.rng.choice(self.wording["index"]).replace("<<path>>", path[1:])
        return self._fill(line, customer, "home", customer)

    def _session(self, customer, store_ids):
        title = self._entry(self.wording["sessions"], customer)
        session_id = self.workspace.add_session(text_of(title), {}, store_ids)
        self.world.pieces[session_id] = title

    def _shared_file(self, store_id, layout, team):
        chosen = self.rng.sample(team, min(len(team), self.rng.randint(4, 8)))
        entries = [self._entry(layout["entries"], customer) for customer in chosen]
        entries += [self._fill(line, None) for line in layout.get("noise", [])]
        self.rng.shuffle(entries)

        def whole(some):
            pieces = self._fill(layout.get("head", ""), None)
            for index, entry in enumerate(some):
                pieces += [Piece(layout.get("join", "") * bool(index), is_glue=True), *entry]
            return [*pieces, *self._fill(layout.get("tail", ""), None)]

        # It grew, and then lost its oldest entry.
        memory_id = self._memory(
            store_id, layout["path"], [whole(entries[:3]), whole(entries), whole(entries[1:])]
        )
        if self.rng.random() < 0.1:
            self._change(memory_id, [])
