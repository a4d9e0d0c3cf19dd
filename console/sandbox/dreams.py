"""Dreams. No model runs: the result is a copy of the input without its exact duplicates."""

from datetime import datetime

from console.api.limits import DREAM_SESSIONS, INSTRUCTIONS_CHARS
from console.sandbox import checks
from console.sandbox.errors import Refusal, invalid
from console.sandbox.paging import Page
from console.sandbox.sessions import Sessions
from console.sandbox.values import SECOND, Json, micros, new_id, stamp
from console.sandbox.writes import Writes

DREAM_STATUSES = ("pending", "running", "completed", "failed", "canceled")
OUTPUT_DESCRIPTION = "Made by the sandbox. No model ran: this is a copy with exact duplicates dropped."

_UNFINISHED = ("pending", "running")
_USAGE = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_POLLS_TO_RUN, _POLLS_TO_END = 1, 3
_TIME_TO_RUN, _TIME_TO_END = SECOND // 2, 2 * SECOND


class Dreams(Sessions, Writes):
    def start_dream(self, request: Json) -> Json:
        """Takes the body of `POST /v1/dreams`."""
        if request.get("output_behavior") not in (None, {"type": "create_new"}):
            raise invalid("output_behavior: the sandbox supports only create_new.")
        guidance = request.get("instructions")
        with self.db.writing():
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
                **dict.fromkeys(("archived_at", "ended_at", "error", "session_id")),
            }
            return self._save(dream)

    def poll_dream(self, dream_id: str) -> Json:
        with self.db.writing():
            dream = self.document("dream", dream_id)
            return self._advance(dream, polls=self.db.count_up(dream_id))

    def advance_dreams(self) -> None:
        with self.db.writing():
            found = self.list_documents("dream", Page(), include_archived=True, statuses=_UNFINISHED)
            for dream in found["data"]:
                self._advance(dream, polls=0)

    def cancel_dream(self, dream_id: str) -> Json:
        with self.db.writing():
            dream = self.document("dream", dream_id)
            if dream["status"] in ("completed", "failed"):
                raise invalid("The dream has already ended.")
            return dream if dream["status"] == "canceled" else self._end(dream, "canceled")

    def archive_dream(self, dream_id: str) -> Json:
        with self.db.writing():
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
        if polls >= _POLLS_TO_END or age >= _TIME_TO_END:
            return self._finish(dream)
        if polls >= _POLLS_TO_RUN or age >= _TIME_TO_RUN:
            return self._save(dream | {"status": "running"})
        return dream

    def _finish(self, dream: Json) -> Json:
        if self.quirks.dreams_fail:
            return self._fail(dream, "internal_error", "The dream stopped with an error.")
        source = next(
            entry["memory_store_id"] for entry in dream["inputs"] if entry["type"] == "memory_store"
        )
        try:
            self._writable_store(source)
        except Refusal:
            return self._fail(dream, "input_memory_store_unavailable", "The input was archived or deleted.")
        originals: dict[str, Json] = {}
        for memory in sorted(self.memories(source), key=lambda memory: memory["created_at"]):
            originals.setdefault(memory["content_sha256"], memory)
        if len(originals) > self.quirks.capacity:
            return self._fail(dream, "input_memory_store_too_large", "The result would not fit in a store.")
        # Not named after its input, whose name may be a person's and may have to be erased.
        output = self.create_store(f"Dream {dream['id'][-6:]}", OUTPUT_DESCRIPTION)["id"]
        for memory in originals.values():
            self.create_memory(output, memory["path"], memory["content"])
        return self._end(
            dream | {"outputs": [{"type": "memory_store", "memory_store_id": output}]}, "completed"
        )

    def _fail(self, dream: Json, kind: str, message: str) -> Json:
        return self._end(dream | {"error": {"type": kind, "message": message}}, "failed")

    def _end(self, dream: Json, status: str) -> Json:
        return self._save(dream | {"status": status, "ended_at": stamp(self.now())})


def _model(wanted: object) -> Json:
    model = checks.fields(wanted, "model", ("id", "speed")) if isinstance(wanted, dict) else {"id": wanted}
    speed = checks.choice(model.get("speed") or "standard", "speed", ("standard",))
    return {"id": checks.identifier(model.get("id"), "model"), "speed": speed}
