"""Dreams. No model runs: the result is a copy of the input without its exact duplicates."""

from collections.abc import Sequence
from datetime import datetime

from console.api.limits import DREAM_SESSIONS, INSTRUCTIONS_CHARS
from console.sandbox import checks
from console.sandbox.agents import MODEL
from console.sandbox.errors import invalid
from console.sandbox.paging import Page
from console.sandbox.sessions import Sessions
from console.sandbox.values import SECOND, Json, micros, new_id, stamp
from console.sandbox.writes import Writes

DREAM_STATUSES = ("pending", "running", "completed", "failed", "canceled")
OUTPUT_DESCRIPTION = "Made by the sandbox. No model ran: this is a copy with exact duplicates dropped."

_UNFINISHED = ("pending", "running")
_USAGE = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_POLLS_TO_RUN = 1
_POLLS_TO_END = 3
_TIME_TO_RUN = SECOND // 2
_TIME_TO_END = 2 * SECOND
_COPIED_TEXTS = "SELECT text FROM dream_copies WHERE dream = ?"


class Dreams(Sessions, Writes):
    def start_dream(self, request: Json) -> Json:
        """Takes the body of `POST /v1/dreams`."""
        if request.get("output_behavior") not in (None, {"type": "create_new"}):
            raise invalid("output_behavior: the sandbox supports only create_new.")
        guidance = request.get("instructions")
        with self.db.write_transaction():
            dream = {
                "type": "dream",
                "id": new_id("drm"),
                "status": "pending",
                "inputs": self._inputs(request.get("inputs")),
                "model": _model(request.get("model")),
                "instructions": checks.optional_text(
                    guidance, "instructions", least=1, most=INSTRUCTIONS_CHARS
                ),
                "output_behavior": {"type": "create_new"},
                "outputs": [],
                "usage": dict.fromkeys(_USAGE, 0),
                "created_at": stamp(self._time(None)),
                "archived_at": None,
                "ended_at": None,
                "error": None,
                "session_id": None,
            }
            self._copy_input(dream)
            return self._save(dream)

    def create_dream(
        self, store_id: str, session_ids: Sequence[str], instructions: str | None = None
    ) -> Json:
        """Starts a dream and returns it already running."""
        inputs = [
            {"type": "memory_store", "memory_store_id": store_id},
            {"type": "sessions", "session_ids": list(session_ids)},
        ]
        with self.db.write_transaction():
            return self._run(
                self.start_dream({"inputs": inputs, "model": MODEL, "instructions": instructions})
            )

    def dreams(self) -> list[Json]:
        return self.documents("dream")

    def finish_dream(self, dream_id: str) -> Json:
        """Ends the dream now, even if `dreams_held` is on."""
        with self.db.write_transaction():
            dream = self.document("dream", dream_id)
            if dream["status"] not in _UNFINISHED:
                return dream
            return self._finish(self._run(dream))

    def poll_dream(self, dream_id: str) -> Json:
        with self.db.write_transaction():
            dream = self.document("dream", dream_id)
            return self._advance(dream, polls=self.db.count_up(dream_id))

    def advance_dreams(self) -> None:
        with self.db.write_transaction():
            for dream in self._unfinished_dreams():
                self._advance(dream, polls=0)

    def cancel_dream(self, dream_id: str) -> Json:
        with self.db.write_transaction():
            dream = self.document("dream", dream_id)
            if dream["status"] in ("completed", "failed"):
                raise invalid("The dream has already ended.")
            if dream["status"] == "canceled":
                return dream
            return self._end(dream, "canceled")

    def archive_dream(self, dream_id: str) -> Json:
        with self.db.write_transaction():
            dream = self.document("dream", dream_id)
            if dream["status"] in _UNFINISHED:
                raise invalid("The dream has not ended. Cancel it first.")
            return self._save(dream | {"archived_at": dream["archived_at"] or stamp(self.now())})

    def _inputs(self, wanted: object) -> list[Json]:
        entries = [checks.fields(entry, "input") for entry in checks.items(wanted, "inputs", least=2, most=2)]
        if sorted(str(entry.get("type")) for entry in entries) != ["memory_store", "sessions"]:
            raise invalid("inputs: exactly one memory_store and one sessions entry are required.")
        return [self._input(entry) for entry in entries]

    def _input(self, entry: Json) -> Json:
        if entry["type"] == "memory_store":
            store = self.store(checks.identifier(entry.get("memory_store_id"), "memory_store_id"))
            if store["archived_at"]:
                raise invalid("A dream cannot read an archived memory store.")
            return {"type": "memory_store", "memory_store_id": store["id"]}
        given = checks.items(entry.get("session_ids"), "session_ids", least=1, most=DREAM_SESSIONS)
        ids = {self.session(checks.identifier(session_id, "session_ids"))["id"] for session_id in given}
        if len(ids) < len(given):
            raise invalid("session_ids: must not repeat an id.")
        return {"type": "sessions", "session_ids": sorted(ids)}

    def _advance(self, dream: Json, *, polls: int) -> Json:
        if dream["status"] not in _UNFINISHED:
            return dream
        age = self.now() - micros(datetime.fromisoformat(dream["created_at"]))
        if polls < _POLLS_TO_RUN and age < _TIME_TO_RUN:
            return dream
        dream = self._run(dream)
        due = polls >= _POLLS_TO_END or age >= _TIME_TO_END
        if due and not self.quirks.dreams_held:
            return self._finish(dream)
        return dream

    def _unfinished_dreams(self) -> list[Json]:
        return list(self.list_documents("dream", Page(), include_archived=True, statuses=_UNFINISHED)["data"])

    def _copy_input(self, dream: Json) -> None:
        """Keeps the oldest memory of each content, out of reach of later edits and redactions."""
        memories = self.memories(_input_of(dream, "memory_store")["memory_store_id"])
        originals: dict[str, Json] = {}
        for memory in sorted(memories, key=lambda memory: memory["created_at"]):
            originals.setdefault(memory["content_sha256"], memory)
        for memory in originals.values():
            text = self.db.add_text(path=memory["path"].encode(), content=memory["content"].encode())
            self.db.run("INSERT INTO dream_copies VALUES (?, ?)", dream["id"], text)
        self.db.count_up(f"copied {dream['id']}")

    def _run(self, dream: Json) -> Json:
        if dream["status"] != "pending":
            return dream
        # The agent is archived so that it is not offered for people's own sessions.
        agent = self._agent_named("Dreaming", None)
        self._save(agent | {"archived_at": agent["created_at"]})
        session = self.create_session(agent_name=agent["name"], status="running")
        return self._save(dream | {"status": "running", "session_id": session["id"]})

    def _finish(self, dream: Json) -> Json:
        # A file from an earlier release can hold an unfinished dream with no copy of its input.
        copied = self.db.row("SELECT 1 FROM counters WHERE name = ?", f"copied {dream['id']}")
        if self.quirks.dreams_fail or not copied:
            return self._fail(dream, "internal_error", "The dream stopped with an error.")
        copies = self.db.rows(f"SELECT * FROM texts WHERE id IN ({_COPIED_TEXTS}) ORDER BY id", dream["id"])
        if len(copies) > self.quirks.capacity:
            return self._fail(dream, "input_memory_store_too_large", "The result would not fit in a store.")
        # Not named after its input, whose name may be a person's and may have to be erased.
        output_id = self.create_store(f"Dream {dream['id'][-6:]}", OUTPUT_DESCRIPTION)["id"]
        for copy in copies:
            self.create_memory(output_id, copy["path"].decode(), copy["content"].decode())
        outputs = [{"type": "memory_store", "memory_store_id": output_id}]
        return self._end(dream | {"outputs": outputs}, "completed")

    def _fail_dreams_of(self, input_id: str, error_type: str) -> None:
        for dream in self._unfinished_dreams():
            store_id = _input_of(dream, "memory_store")["memory_store_id"]
            if input_id == store_id or input_id in _input_of(dream, "sessions")["session_ids"]:
                self._fail(dream, error_type, "An input was archived or deleted.")

    def _fail(self, dream: Json, error_type: str, message: str) -> Json:
        return self._end(dream | {"error": {"type": error_type, "message": message}}, "failed")

    def _end(self, dream: Json, status: str) -> Json:
        now = stamp(self.now())
        self.db.erase_texts(_COPIED_TEXTS, dream["id"])
        self.db.run("DELETE FROM dream_copies WHERE dream = ?", dream["id"])
        if dream["session_id"]:
            session = self.session(dream["session_id"])
            self._save(session | {"status": "idle", "archived_at": now, "updated_at": now})
        return self._save(dream | {"status": status, "ended_at": now})


def _input_of(dream: Json, kind: str) -> Json:
    return dict(next(entry for entry in dream["inputs"] if entry["type"] == kind))


def _model(wanted: object) -> Json:
    if not isinstance(wanted, dict):
        wanted = {"id": wanted}
    model = checks.fields(wanted, "model", ("id", "speed"))
    speed = checks.choice(model.get("speed") or "standard", "speed", ("standard",))
    return {"id": checks.identifier(model.get("id"), "model"), "speed": speed}
