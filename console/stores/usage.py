"""What depends on a store, and would be stopped by archiving or deleting it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from console import budget
from console.api.client import Reader, items
from console.api.errors import ApiError, Forbidden, NotFound, Refused
from console.api.records import Deployment, Dream
from console.mirror import sessions
from console.thread_pool import parallel


@dataclass
class Usage:
    deployments: list[Deployment] = field(default_factory=list)
    dreams: list[Dream] = field(default_factory=list)
    running_sessions: int = 0
    # Set if any of them could not be listed.
    error: ApiError | None = None

    @property
    def in_use(self) -> bool:
        return bool(self.deployments or self.dreams or self.running_sessions)


def of(store_id: str) -> Usage:
    """Asks the API, in one round trip."""
    api = budget.get_client()
    usage = Usage()

    def read_deployments() -> None:
        usage.deployments = [found for found in items(api.deployments()) if found.uses(store_id)]

    def read_dreams() -> None:
        unfinished = _unfinished_dreams(api)
        usage.dreams = [d for d in unfinished if store_id in (d.input_store_id, d.output_store_id)]

    def read_sessions() -> None:
        usage.running_sessions = len(sessions.attached_to(store_id, api, statuses=sessions.ACTIVE))

    def run(read: Callable[[], None]) -> None:
        try:
            read()
        except ApiError as error:
            usage.error = error

    parallel(run, [read_deployments, read_dreams, read_sessions])
    return usage


def _unfinished_dreams(api: Reader) -> list[Dream]:
    try:
        return list(items(api.dreams(statuses=("pending", "running"))))
    # An organisation without access to dreams has none.
    except (Forbidden, NotFound, Refused):
        return []
