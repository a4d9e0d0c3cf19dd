"""People browsing, from a process of their own, so that the sandbox does not slow their clocks."""

import multiprocessing
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import requests

from tests.bench.data import COMMON

_LONGEST_SECONDS = 1800
_PAUSE_SECONDS = (1, 3)


class Visit(NamedTuple):
    page: str
    ms: float
    # 0 if no answer came.
    status: int


def _visit(http, url, store, memories, rng):
    memory = f"/stores/{store}/memories/{rng.choice(memories)}/"
    pages = {"stores": "/stores/", "store": f"/stores/{store}/", "search": "/search/"}
    pages |= {"memory": memory, "source": f"{memory}?tab=source", "timeline": f"{memory}timeline/"}
    page, began = rng.choice(list(pages)), time.perf_counter()
    form = {"q": COMMON, "csrfmiddlewaretoken": http.cookies["csrftoken"]} if page == "search" else None
    try:
        response = http.request("POST" if form else "GET", url + pages[page], data=form, timeout=120)
        status = 401 if "/accounts/login/" in response.url else response.status_code
    except requests.RequestException:
        status = 0
    return Visit(page, (time.perf_counter() - began) * 1000, status)


def _browse(url, logins, store, memories, stop, results):
    deadline = time.monotonic() + _LONGEST_SECONDS

    def person(cookies):
        http, rng, visits = requests.Session(), random.Random(), []
        http.trust_env = False
        http.cookies.update(cookies)
        while not stop.wait(rng.uniform(*_PAUSE_SECONDS)) and time.monotonic() < deadline:
            visits.append(_visit(http, url, store, memories, rng))
        return visits

    with ThreadPoolExecutor(len(logins)) as people:
        results.put([visit for visits in people.map(person, logins) for visit in visits])


@contextmanager
def browsing(sites, store, memories):
    """Each site is one person's login. Yields a list that holds their visits on exit."""
    context, visits = multiprocessing.get_context("spawn"), []
    stop, results = context.Event(), context.Queue()
    logins = [site.http.cookies for site in sites]
    process = context.Process(target=_browse, args=(sites[0].url, logins, store, memories, stop, results))
    process.start()
    try:
        yield visits
    finally:
        stop.set()
        visits += results.get(timeout=300)
        process.join()
