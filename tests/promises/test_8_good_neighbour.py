"""The clock is simulated, so these count turns rather than time them."""

import pytest

from console import budget
from console.api.errors import RateLimited
from console.api.writer import Writer
from console.budget import Limiter, Priority
from console.sandbox import Fault


class Clock:
    now = 1_800_000_000.0

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds + 0.001


@pytest.fixture
def clock(sandbox, settings, monkeypatch):
    settings.CONSOLE_READS_PER_MINUTE, settings.CONSOLE_WRITES_PER_MINUTE = 200, 50
    monkeypatch.setattr(budget, "time", clock := Clock())
    return clock


def busiest_minute(clock, limiters, *, write, turns):
    times = []
    for turn in range(turns):
        limiters[turn % len(limiters)].acquire(write=write)
        times.append(clock.now)
    return max(sum(start <= time < start + 60 for time in times) for start in times)


def test_no_minute_exceeds_the_budget_whoever_calls(clock):
    assert (
        180
        <= busiest_minute(clock, [Limiter(Priority.PAGE), Limiter(Priority.TASK)], write=False, turns=300)
        <= 200
    )
    assert 45 <= busiest_minute(clock, [Limiter(Priority.TASK)], write=True, turns=80) <= 50


def test_idle_work_takes_at_most_a_fifth_of_the_reads(clock):
    assert 35 <= busiest_minute(clock, [Limiter(Priority.IDLE)], write=False, turns=70) <= 40


def test_a_page_does_not_wait_behind_a_sync(clock):
    busiest_minute(clock, [Limiter(Priority.TASK)], write=False, turns=60)
    before = clock.now
    for _ in range(5):
        Limiter(Priority.PAGE).acquire(write=False)
    assert clock.now == before
    assert budget.recent_calls("reads") == 65


def test_a_page_says_so_rather_than_wait_out_a_long_pause(clock):
    Limiter(Priority.TASK).acquire(write=False)
    Limiter(Priority.TASK).pause(30, write=False)
    with pytest.raises(RateLimited):
        Limiter(Priority.PAGE).acquire(write=False)
    before = clock.now
    Limiter(Priority.TASK).acquire(write=False)
    assert clock.now - before >= 30


def test_real_calls_of_every_kind_wait_for_their_turns(clock, sandbox, store):
    """In a minute of simulated time, the API receives no more than the budget."""
    api = Writer(budget.get_client(Priority.TASK).transport)
    began = clock.now
    for number in range(51):
        api.create_memory(store, path=f"/{number}.md", content="a")
    assert clock.now - began >= 60

    began = clock.now
    sandbox.faults.append(Fault(status=500, times=2, skip=5))
    while len(sandbox.calls) < 51 + 201:
        api.store(store)
    assert clock.now - began >= 60


def test_turns_taken_ahead_count_too(clock, store):
    api = Writer(budget.get_client(Priority.TASK).transport)
    began = clock.now
    for number in range(51):
        with api.transport.turns_taken(reads=0):
            api.create_memory(store, path=f"/{number}.md", content="a")
    assert clock.now - began >= 60


@pytest.mark.parametrize("priority", list(Priority))
def test_a_clock_that_was_fast_makes_nobody_wait_for_it(clock, priority):
    clock.now += 3600
    Limiter(priority).acquire(write=False)
    clock.now -= 3600
    before = clock.now
    Limiter(priority).acquire(write=False)
    assert clock.now - before < 15


def test_a_job_says_so_rather_than_wait_out_an_hours_pause(clock):
    Limiter(Priority.TASK).acquire(write=False)
    Limiter(Priority.TASK).pause(3600, write=False)
    with pytest.raises(RateLimited):
        Limiter(Priority.TASK).acquire(write=False)


def test_following_sessions_shares_the_idle_fifth(clock):
    limiters = [Limiter(priority) for priority in (Priority.SESSIONS, Priority.SESSION_STORES, Priority.IDLE)]
    assert 35 <= busiest_minute(clock, limiters, write=False, turns=90) <= 40


@pytest.mark.parametrize("busy", [Priority.IDLE, Priority.TASK])
def test_following_sessions_waits_neither_for_the_sweep_nor_for_a_long_job(clock, settings, busy):
    settings.CONSOLE_READS_PER_MINUTE = 600
    for _ in range(100):
        Limiter(busy).acquire(write=False)
    before = clock.now
    Limiter(Priority.SESSION_STORES).acquire(write=False)
    Limiter(Priority.SESSIONS).acquire(write=False)
    assert clock.now - before < 0.01
