"""What a probe works with, and how it says what it saw."""

import itertools
import time
from collections.abc import Callable
from typing import Any

from console.api import records
from console.api.client import items
from console.api.errors import ApiError, Passing, Refused
from console.api.writer import Writer
from console.api_check.report import Verdict
from console.mirror.store_sync import OVERLAP

# A catch-up looks this far back, so a version that is listed any later can be missed.
LONGEST_LAG_SECONDS = OVERLAP.total_seconds()
_FIRST_PAUSE_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 5.0


class Seen(Exception):
    """Ends a probe. The message is a fixed sentence, and quotes nothing from the API but numbers."""

    verdict: Verdict


class Unsafe(Seen):
    verdict = Verdict.UNSAFE


class Differs(Seen):
    """The console copes with it."""

    verdict = Verdict.DIFFERS


class Untried(Seen):
    verdict = Verdict.UNTRIED


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Unsafe(otherwise)


def refusal(call: Callable[..., object], *args: Any, **options: Any) -> ApiError | None:
    """How the API refused the call, or None if it did not. Trouble with the API is no refusal."""
    try:
        call(*args, **options)
    except ApiError as error:
        if isinstance(error, Passing) or error.affects_every_call:
            raise
        return error
    return None


class Trial:
    """The throwaway store. Each probe makes its own memories, so one that fails spoils no other."""

    def __init__(self, api: Writer, store: records.Store) -> None:
        self.api = api
        self.store = store
        # The server's clock when it answered the store's creation.
        self.server_began = api.transport.server_time
        self._numbers = itertools.count(1)
        self._listing_too_late = False

    def new_path(self) -> str:
        return f"/check/{next(self._numbers)}"

    def create(self, content: str = "first") -> records.Memory:
        try:
            return self.api.create_memory(self.store.id, path=self.new_path(), content=content)
        except Refused as error:
            raise Untried(
                f"The API refused a new memory (HTTP {error.status}). "
                "The store may be full already, or a spend limit reached."
            ) from None

    def update(
        self, memory: records.Memory, content: str | None = None, *, path: str | None = None
    ) -> records.Memory:
        """Its precondition is what `memory` held, which may be out of date."""
        return self.api.update_memory(
            self.store.id, memory.id, expected_sha=memory.sha, content=content, path=path
        )

    def delete(self, memory: records.Memory) -> None:
        self.api.delete_memory(self.store.id, memory.id, expected_sha=memory.sha)

    def redact(self, version_id: str) -> records.Version:
        return self.api.redact_version(self.store.id, version_id)

    def read(self, memory: records.Memory) -> records.Memory:
        return self.api.memory(self.store.id, memory.id)

    def version(self, version_id: str) -> records.Version:
        return self.api.version(self.store.id, version_id)

    def versions(self, **filters: Any) -> list[records.Version]:
        return list(items(self.api.versions(self.store.id, **filters)))

    def history(self, memory: records.Memory, *, at_least: int) -> list[records.Version]:
        """The memory's versions, newest first, once so many are listed."""
        deadline = time.monotonic() + LONGEST_LAG_SECONDS
        pause = _FIRST_PAUSE_SECONDS
        while True:
            listed = self.versions(full=True, memory_id=memory.id)
            found = [version for version in listed if version.memory_id == memory.id]
            if len(found) >= at_least:
                return found
            if self._listing_too_late:
                raise Untried("This needs new versions to be listed.")
            if time.monotonic() > deadline:
                self._listing_too_late = True
                raise Unsafe(
                    f"A new version was not listed within {LONGEST_LAG_SECONDS:.0f} seconds, "
                    "so an erasure could miss what was just written."
                )
            time.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_PAUSE_SECONDS)
