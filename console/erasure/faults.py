"""Keeps an internal error in one case from holding up the cases that are worked on with it."""

import logging
from collections.abc import Callable

from django.db import OperationalError

from console.db import leases
from console.models import Erasure

logger = logging.getLogger(__name__)


def isolate(
    work: Callable[[list[Erasure]], object],
    cases: list[Erasure],
    *,
    left_of: Callable[[list[Erasure]], list[Erasure]] = list,
) -> list[Erasure]:
    """After an error, what is `left_of` the cases is tried in halves. Returns those that fail alone."""
    try:
        work(cases)
    except (leases.Lost, OperationalError):
        raise
    except Exception:
        logger.exception("Work on a request or an erasure failed")
    else:
        return []
    left = left_of(cases)
    if len(cases) == 1:
        return cases
    middle = len(left) // 2
    halves = filter(None, (left[:middle], left[middle:]))
    return [case for half in halves for case in isolate(work, half, left_of=left_of)]
