"""Everything the sandbox holds, reachable without HTTP but under the same rules."""

from contextlib import AbstractContextManager

from console.sandbox.dreams import Dreams


class Workspace(Dreams):
    """Thread-safe. Methods return what the API would, with content, and raise `Refusal` where it refuses."""

    def bulk(self) -> AbstractContextManager[None]:
        """One transaction for many writes. Other threads, and so HTTP calls, wait until it ends."""
        return self.db.writing()
