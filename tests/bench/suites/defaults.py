"""What a user gets with no setting changed: the first sync, a batch of requests, and the time to an alert.

The budget decides how long a large job takes. So unless the workspace is small or `--real-time` is given,
a job's calls are counted with the budget lifted, and its time is calculated from them.
"""

from math import ceil

from console.api.limits import FULL_PAGE_SIZE, PAGE_SIZE
from tests.bench import alerting, customer_stores
from tests.bench.customer_stores import PEOPLE_A_TABLE
from tests.bench.lab import Row, at_most

_REQUESTS = 15
_ALWAYS_IN_REAL_TIME = 500
_MOST_CALLS = 1.2
# The default budget's steady rates: nine tenths of 600 and 150.
_READS_A_MINUTE = 540
_WRITES_A_MINUTE = 135


def measure(labs):
    for size in labs.options.stores:
        in_real_time = labs.options.real_time or size <= _ALWAYS_IN_REAL_TIME
        for row in _measure(labs.new().prepare(), size, in_real_time):
            yield row._replace(what=f"{size:,} stores: {row.what}")


def _measure(lab, size, in_real_time):
    customer_stores.plant(lab, size - 1, mentioned=max(_REQUESTS, size // 10))
    if in_real_time:
        lab.use_default_budget()

    fewest = _fewest_for_a_first_sync(lab)
    yield from _rows("first sync", lab.run("sync"), fewest, in_real_time)

    ran = lab.run(*customer_stores.ERASE, stdin=customer_stores.request_list(_REQUESTS))
    customer_stores.check_erased(lab, ran, _REQUESTS)
    yield from _rows(f"{_REQUESTS} requests", ran, _fewest_for_requests(size), in_real_time)

    del lab.stores[:_REQUESTS]
    yield from alerting.measure(lab)


def _fewest_for_a_first_sync(lab):
    """The list of stores, and each store's versions with their text. Only the team's need a second page."""
    *customers, team = lab.stores
    team_pages = ceil(len(lab.workspace.versions(team)) / FULL_PAGE_SIZE)
    return ceil(len(lab.stores) / PAGE_SIZE) + len(customers) + team_pages


def _fewest_for_requests(stores):
    """The API has no feed of changes, so each store must be asked whether it has new text."""
    catching_up = ceil(stores / PAGE_SIZE) + stores
    deleting_stores = _REQUESTS
    # A new head, and the redaction of the old one.
    cleaning_tables = 2 * ceil(_REQUESTS / PEOPLE_A_TABLE)
    # The deleted stores, one by one or in the list of stores, and the team's.
    reading_back = min(_REQUESTS, ceil(stores / PAGE_SIZE)) + 1
    return catching_up + deleting_stores + cleaning_tables + reading_back


def _rows(job, ran, fewest, in_real_time):
    ratio = ran.calls / fewest
    calls = f"{ran.calls:,} against {fewest:,}: {ratio:.2f}x"
    yield Row(f"{job}, calls against the fewest possible", calls, f"≤ {_MOST_CALLS}x", ratio <= _MOST_CALLS)
    if in_real_time:
        yield Row(f"{job}, time", f"{_duration(ran.seconds)}, measured")
    else:
        minutes = (ran.calls - ran.writes) / _READS_A_MINUTE + ran.writes / _WRITES_A_MINUTE
        lifted = f"{_duration(ran.seconds)} with the budget lifted"
        yield Row(f"{job}, time", f"{_duration(minutes * 60)}, calculated; {lifted}")
    yield Row(f"{job}, processor time", f"{ran.processor_seconds:,.0f} s")
    yield at_most(f"{job}, peak memory", ran.peak_mb, 200, "MB")


def _duration(seconds):
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.1f} min"
