"""The thread pool and the scheduler."""

import threading
from contextlib import contextmanager

import pytest

from console import foreground, thread_pool, worker
from console.thread_pool import LANE_THREADS, THREADS, Lane, TaskGroup, parallel
from console.worker import Job, Phase

LONG = 30


@contextmanager
def every_thread_taken(lane):
    release = threading.Event()
    with thread_pool.in_lane(lane):
        groups = [TaskGroup(apart=True) for _ in range(LANE_THREADS + 1)]
    reserved = [group for group in groups if group.reserve()]
    assert len(reserved) == LANE_THREADS
    for group in reserved:
        group.start(release.wait)
    try:
        yield
    finally:
        release.set()
        for group in reserved:
            group.wait()


def test_nested_work_finishes_in_order_within_the_limit():
    lock = threading.Lock()
    working = set()
    counts = []

    def leaf(number):
        with lock:
            working.add(number)
            counts.append(len(working))
        threading.Event().wait(0.001)
        working.remove(number)
        return number

    def branch(start):
        return parallel(leaf, range(start, start + 20))

    def tree(start):
        return parallel(branch, range(start, start + 100, 20))

    found = parallel(tree, range(0, 2000, 100))
    assert [number for branches in found for leaves in branches for number in leaves] == list(range(2000))
    assert max(counts) <= LANE_THREADS + 1


def test_the_caller_does_the_work_when_no_thread_is_free():
    with every_thread_taken(Lane.FOREGROUND):
        assert set(parallel(lambda _: threading.get_ident(), range(5))) == {threading.get_ident()}
        assert list(thread_pool.read_ahead(iter([1, None, 3]))) == [1, None, 3]


def test_background_work_takes_no_thread_from_pages():
    together = threading.Barrier(THREADS, timeout=LONG)
    with every_thread_taken(Lane.UPKEEP), every_thread_taken(Lane.CHANGES):
        assert sorted(parallel(lambda _: together.wait(), range(THREADS))) == list(range(THREADS))


def test_a_failure_is_raised_and_ends_an_endless_list():
    with pytest.raises(ZeroDivisionError):
        thread_pool.for_each(lambda number: 1 / number, iter(int, 1))


def test_the_next_item_is_read_while_one_is_in_use():
    asked = threading.Event()

    def pages():
        yield 1
        asked.set()
        raise LookupError

    ahead = thread_pool.read_ahead(pages())
    assert next(ahead) == 1
    assert asked.wait(LONG)
    with pytest.raises(LookupError):
        next(ahead)


def test_ctrl_c_stops_long_tasks():
    def endless():
        while True:
            thread_pool.raise_if_stopped()

    with pytest.raises(KeyboardInterrupt), TaskGroup() as tasks:
        tasks.run(endless)
        raise KeyboardInterrupt
    assert tasks.failed


@pytest.mark.django_db(databases="__all__")
def test_a_long_or_failing_job_holds_up_no_other(monkeypatch):
    stop = threading.Event()
    rounds = []

    def quick(wait):
        rounds.append("quick")
        if rounds.count("quick") == 5:
            stop.set()
        return False

    def long(wait):
        stop.wait(LONG)
        rounds.append("long")
        return False

    jobs = [Job(work, Phase.SYNC, rest=0.01) for work in (long, lambda wait: 1 / 0, quick)]
    monkeypatch.setattr(worker, "_jobs", jobs)
    for thread in worker.start(stop):
        thread.join(LONG)
    assert rounds == [*["quick"] * 5, "long"]


def analysis(done, phase=Phase.ANALYSE):
    def work(wait):
        for item in foreground.giving_way(["first", "second"]):
            done.append(item)
        return True

    return Job(work, phase, rest=1)


def test_analysis_waits_for_the_page_under_way(monkeypatch):
    monkeypatch.setattr(foreground, "_LONGEST_WAIT", LONG)
    done = []
    thread = threading.Thread(target=analysis(done).run_round)
    with foreground.page():
        thread.start()
        analysis(done, Phase.CHANGE).run_round()
        done.append("page")
    thread.join()
    assert done == ["first", "second", "page", "first", "second"]


def test_a_page_that_never_ends_does_not_stop_analysis():
    done = []
    with foreground.page():
        analysis(done).run_round()
    assert done == ["first", "second"]
