"""Gives a synced lab something for every page and command to show, and names it for their tables."""

from datetime import UTC, datetime, timedelta

from tests.bench.data import COMMON, RARE
from tests.customers.generator import generate
from tests.erasure.planted import Planted, as_list
from tests.findings.values import token

_MOST_WRITES = 1000
_SECRET = "Harbour code 7731"


class Scene:
    """`values` holds the names that the tables use. `turn` points some of them at another memory."""

    def __init__(self, lab):
        self._lab = lab
        self._workspace = lab.workspace
        self._store = lab.stores[0]
        self.values = {"store": self._store, "common": COMMON, "rare": RARE, "kind": "email"}
        self.values["yesterday"] = (datetime.now(UTC) - timedelta(days=1)).isoformat()
        self.values["before_the_writes"] = datetime.now(UTC).isoformat()
        with self._workspace.bulk():
            self._written = self._write_as_an_agent()
            self._add_duplicate()
            self._add_small_store()
            self._add_customers()
        self.turn()
        first_version = self._workspace.version(self._store, self.values["version"])
        self.values["session"] = first_version["created_by"]["session_id"]

    def turn(self):
        rng = self._lab.prose.rng
        memory = rng.choice(self._written)
        head, old, *_ = self._workspace.versions(self._store, memory["id"])
        self.values |= {"memory": memory["id"], "head": head["id"], "version": old["id"]}
        self.values["word"] = rng.choice(self._lab.prose.words)
        self.values["now"] = datetime.now(UTC).isoformat()

    def files(self):
        """A hundred files to import by name, of which some are in the store already."""
        files = {memory["path"].lstrip("/"): memory["content"] for memory in self._written[:50]}
        while len(files) < 100:
            files[f"new/{len(files)}.md"] = self._lab.prose.line()
        return files

    def add_dream(self):
        """Its output is a copy of the first store."""
        inputs = [
            {"type": "memory_store", "memory_store_id": self._store},
            {"type": "sessions", "session_ids": [self.values["session"]]},
        ]
        dream = self._workspace.start_dream({"inputs": inputs, "model": "claude-sonnet-5-5"})
        while dream["status"] != "completed":
            dream = self._workspace.poll_dream(dream["id"])
        self.values["dream"] = dream["id"]
        self.values["dream_store"] = dream["outputs"][0]["memory_store_id"]

    def _write_as_an_agent(self):
        """Fills the inbox and the findings. Returns the memories that it changed."""
        session = self._workspace.create_session(title="Later run", stores=[self._store])["id"]
        self.values["later_session"] = session
        *memories, last = self._workspace.memories(self._store)
        # The largest store is full, and the duplicate needs room.
        if len(memories) > _MOST_WRITES:
            self._workspace.delete_memory(self._store, last["id"], session)
        written = []
        for number, memory in enumerate(memories[:_MOST_WRITES]):
            text = f"{memory['content']}Copy person{number}@fastmail.com on orders.\n"
            written.append(self._workspace.update_memory(self._store, memory["id"], content=text, by=session))
        return written

    def _add_duplicate(self):
        text = self._written[0]["content"]
        spare = self._workspace.create_memory(self._store, "/copy.md", text, by=self.values["later_session"])
        self.values |= {"spare": spare["id"], "spare_head": spare["memory_version_id"]}

    def _add_small_store(self):
        store = self._workspace.create_store("Operations")["id"]
        session = self._workspace.create_session(stores=[store])["id"]
        self._workspace.create_memory(store, "/gate.md", f"# Gate\n\n{_SECRET}\n", by=session)
        self._workspace.create_memory(store, "/deploy.md", token(session), by=session)
        self.values |= {"small_store": store, "secret": _SECRET}

    def _add_customers(self):
        world = generate(self._lab.prose.rng.randrange(10**6), "en")
        Planted(self._workspace, world.workspace)
        person = world.customers[0].person()
        self.values |= {"name": person.names[0], "email": person.emails[0], "customer_id": person.ids[0]}
        self.values["request_list"] = as_list(world.customers[:1])
