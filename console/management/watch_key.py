"""For the commands that begin or keep a watch."""

from console.management.base import usage_error
from console.watch import services as watch


def require_lasting_watch_key() -> None:
    if problem := watch.key_problem():
        usage_error(problem)
