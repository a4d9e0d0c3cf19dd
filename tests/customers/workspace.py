"""A workspace as plain data, which the engine can search and a report can be applied to."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache

from console.text.matching import search_form
from console.text.people import Dossier, Request, Session, Store, Version, flag_answers, investigate

form_of = cache(search_form)


@dataclass
class ListWorkspace:
    """A memory's versions are in order. One with no content is its deletion."""

    all_stores: dict[str, Store] = field(default_factory=dict)
    memories: dict[str, list[Version]] = field(default_factory=dict)
    sessions: dict[str, Session] = field(default_factory=dict)
    calls: Counter = field(default_factory=Counter)

    def add_store(self, name, metadata=None, description=""):
        store = Store(f"store{len(self.all_stores)}", name, description, metadata or {})
        self.all_stores[store.id] = store
        return store.id

    def add_memory(self, store_id, path, content):
        memory_id = f"memory{len(self.memories)}"
        self.memories[memory_id] = [Version(f"{memory_id}.0", store_id, memory_id, path, content, None, True)]
        return memory_id

    def write(self, memory_id, content=None, path=None):
        """Changes or renames a memory. Empty content deletes it."""
        versions = self.memories[memory_id]
        last = versions[-1] = replace(versions[-1], is_head=False)
        number = int(last.id.partition(".")[2]) + 1
        content = last.content if content is None else content
        new = replace(last, id=f"{memory_id}.{number}", path=path or last.path, content=content)
        versions.append(replace(new, is_head=bool(content)))

    def add_session(self, title, metadata=None, store_ids=()):
        session = Session(f"session{len(self.sessions)}", title, metadata or {}, tuple(store_ids))
        self.sessions[session.id] = session
        return session.id

    def head(self, memory_id):
        return next((version for version in self.memories[memory_id] if version.is_head), None)

    def versions(self):
        return [version for versions in self.memories.values() for version in versions]

    def copy(self):
        memories = {key: list(versions) for key, versions in self.memories.items()}
        return ListWorkspace(dict(self.all_stores), memories, dict(self.sessions))

    def search(self, sieve, store_id=None):
        self.calls["scan" if store_id is None else "store scan"] += 1
        for version in self.versions():
            is_in_scope = store_id in (None, version.store_id)
            if is_in_scope and (sieve.wants(form_of(version.content)) or sieve.wants(form_of(version.path))):
                yield version

    def search_stores(self, sieve):
        for store in self.all_stores.values():
            if sieve.wants(form_of(" ".join([store.name, store.description, *_texts(store.metadata)]))):
                yield store

    def search_sessions(self, sieve):
        for session in self.sessions.values():
            if sieve.wants(form_of(" ".join([session.title, *_texts(session.metadata)]))):
                yield session

    def stores(self, ids):
        return [self.all_stores[store_id] for store_id in sorted(ids) if store_id in self.all_stores]

    def sessions_among(self, ids):
        return [self.sessions[key] for key in sorted(ids) if key in self.sessions]

    def histories(self, memory_ids):
        return [version for memory_id in sorted(memory_ids) for version in self.memories.get(memory_id, [])]

    def contents(self, store_id):
        return [
            version
            for versions in self.memories.values()
            if versions and versions[0].store_id == store_id
            for version in versions
        ]

    def companions(self, store_id):
        beside = [session.store_ids for session in self.sessions.values() if store_id in session.store_ids]
        return len(set().union(*beside) - {store_id})

    def apply(self, report):
        """Does what an erasure would."""
        for result in report.memories:
            self._apply_to_memory(result)
        for result in report.stores:
            if result.delete:
                del self.all_stores[result.store.id]
                for version in self.contents(result.store.id):
                    self.memories[version.memory_id] = []
            else:
                self.all_stores[result.store.id] = Store(
                    result.store.id, result.name, result.description, result.metadata
                )
        for result in report.sessions:
            self.sessions[result.session.id] = replace(
                result.session, title=result.title, metadata=result.metadata
            )

    def _apply_to_memory(self, result):
        if result.content is not None or result.path is not None:
            self.write(result.memory_id, result.content, result.path)
        versions = self.memories[result.memory_id]
        self.memories[result.memory_id] = [version for version in versions if version.id not in result.redact]

    def look(self, person, answers=None, earlier=None):
        return investigate([Request(person, answers or {}, earlier)], self)[0]

    def erase(self, person, answer=None, answers=None, earlier=None):
        """Erases with `--delete-stores`, and returns the report of the check afterwards.

        `answer` is given each report, and returns more answers. They are added to `answers`.
        """
        answers = {} if answers is None else answers
        for _ in range(8):
            report = self.look(person, answers, earlier)
            new = flag_answers(report, delete_stores=True, possible=None)
            if answer and not new:
                new = answer(report)
            if new:
                answers.update(new)
            elif report.has_work:
                self.apply(report)
                earlier = Dossier.from_data(report.dossier.to_data())
            else:
                break
        return report


def _texts(metadata):
    return [*metadata, *metadata.values()]
