"""Generated customers in a sandbox."""

import csv
import io

from console.text.people import Session, Store, Version
from tests.customers.workspace import ListWorkspace


class Planted:
    """A generated workspace in the sandbox, which reads back under the generator's ids."""

    def __init__(self, workspace, generated):
        self.workspace = workspace
        self.ids = {}
        for store in generated.all_stores.values():
            self.ids[store.id] = workspace.create_store(store.name, store.description, dict(store.metadata))[
                "id"
            ]
        for memory_id, versions in generated.memories.items():
            self.ids[memory_id] = self._write(self.ids[versions[0].store_id], versions)
        for session in generated.sessions.values():
            stores = [self.ids[store_id] for store_id in session.store_ids]
            self.ids[session.id] = workspace.create_session(session.title, stores)["id"]

    def _write(self, store, versions):
        memory = self.workspace.create_memory(store, versions[0].path, versions[0].content)["id"]
        for version in versions[1:]:
            if version.content:
                self.workspace.update_memory(store, memory, content=version.content, path=version.path)
            else:
                self.workspace.delete_memory(store, memory)
        return memory

    def read_back(self):
        own = {value: key for key, value in self.ids.items()}
        found = ListWorkspace(memories={key: [] for key in self.ids if key.startswith("memory")})
        for store in self.workspace.stores():
            store_id = own[store["id"]]
            found.all_stores[store_id] = Store(
                store_id, store["name"], store["description"], store["metadata"]
            )
            heads = {memory["memory_version_id"] for memory in self.workspace.memories(store["id"])}
            for each in reversed(self.workspace.versions(store["id"])):
                if each["path"]:
                    memory_id = own[each["memory_id"]]
                    text = (each["path"], each["content"] or "")
                    version = Version(each["id"], store_id, memory_id, *text, is_head=each["id"] in heads)
                    found.memories[memory_id].append(version)
        for session in self.workspace.sessions():
            found.sessions[own[session["id"]]] = Session(own[session["id"]], session["title"])
        return found


def as_list(customers):
    kinds = ("name", "email", "phone", "id")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["reference", *kinds])
    for number, customer in enumerate(customers):
        writer.writerow(
            [f"R-{number}", *(customer.values[kind] * (kind in customer.gives) for kind in kinds)]
        )
    return text.getvalue()
