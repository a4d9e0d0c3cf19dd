"""What other features may use."""

from console.review import inbox


def is_unreviewed(memory_id: str) -> bool:
    return inbox.pending().filter(id=memory_id).exists()
