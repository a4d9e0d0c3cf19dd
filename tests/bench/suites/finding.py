"""The processor time of the search for a person, on hostile texts and where many customers share a name."""

import gc
import time
from itertools import count

from console.text.people import Request, investigate, passages
from tests.bench.lab import Row, at_most
from tests.customers.generator import generate
from tests.text.people_support import one_memory, priya
from tests.text.test_people_hostile import SHAPES

_LENGTH = 100_000
_CUSTOMERS = 1000
_REQUESTS = 100


def measure(labs):
    # The first search compiles the rules.
    _hostile(SHAPES[0], 1000)
    short = [_hostile(shape, _LENGTH // 4) for shape in SHAPES]
    long = [_hostile(shape, _LENGTH) for shape in SHAPES]
    slowest = f"the slowest of {len(SHAPES)} hostile texts of 100 kB"
    yield at_most(f"Searching {slowest}", max(search for search, _ in long), 1, "s")
    yield at_most(f"The access document for {slowest}", max(access for _, access in long), 1, "s")
    growth = max(sum(whole) / sum(quarter) for whole, quarter in zip(long, short, strict=True))
    yield Row("Both, for 4 times the length", f"At most {growth:.1f} times as long", "Linear")

    world = generate(labs.options.seed, customers=_CUSTOMERS)
    requests = [Request(customer.person()) for customer in world.customers[:_REQUESTS]]
    _, seconds = _timed(investigate, requests, world.workspace)
    yield Row(f"{_REQUESTS} requests among {_CUSTOMERS:,} customers with few names", f"{seconds:.1f} s")


def _hostile(shape, length):
    """The seconds for the search, and those for the access document."""
    store, text, entry = shape
    numbers = count()
    while len(text) < length:
        text += entry.format(next(numbers))
    report, search = _timed(one_memory("/a.md", text, store).look, priya())
    _, access = _timed(passages, report)
    return search, access


def _timed(work, *args):
    gc.collect()
    began = time.process_time()
    result = work(*args)
    return result, time.process_time() - began
