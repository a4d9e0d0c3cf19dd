"""What a case has to leave as it is, because of a legal hold."""

from collections.abc import Iterable

from console.holds import services as holds
from console.models import Match


class Retention:
    """The holds as they stood when this was made."""

    def __init__(self) -> None:
        self._held = holds.current()

    def on(self, store_id: str, memory_id: str = "", session_id: str = "", *, deletes: bool) -> list[str]:
        """The references of the holds that bar cleaning this place or, with `deletes`, deleting it."""
        if session_id:
            return holds.on_session(session_id) if deletes else []
        if deletes and not memory_id:
            return self._held.within(store_id)
        return self._held.on(store_id, memory_id)

    def unheld(self, matches: Iterable[Match]) -> list[Match]:
        return [
            match
            for match in matches
            if not self.on(*match.place, deletes=match.choice == Match.Choice.DELETE)
        ]


def reason(references: list[str]) -> str:
    return f"It is retained under {holds.named(references)}."
