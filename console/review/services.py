"""What other features may use."""

from console.review import backlog


def is_unreviewed(memory_id: str) -> bool:
    return backlog.pending().filter(id=memory_id).exists()
