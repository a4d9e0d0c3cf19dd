"""Reads a stretch of a store's history with several threads.

A listing can only be paged in sequence, so the work is divided by time. One thread starts on the
whole stretch. While pages continue and a thread is free, it keeps what it expects to be a few more
pages, judging by the time that the last page spanned, and hands over the rest. That divides a burst
as well as an even history.
"""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial

from console.api import records
from console.api.client import Reader
from console.db.transactions import write_transaction
from console.models import Store, Window
from console.thread_pool import TaskGroup, raise_if_stopped

_PAGES_KEPT = 20
# Each split reads about one page twice, so a short remainder is not worth splitting.
_PAGES_WORTH_SPLITTING = 8
# What remains is only an estimate, so splits have to be earned by pages that were really there.
_PAGES_PER_SPLIT = 6
_TICK = timedelta(microseconds=1)


class Listing:
    """Windows that are saved rows are kept up to date, so that a killed listing resumes."""

    def __init__(
        self,
        api: Reader,
        store: Store,
        *,
        full: bool,
        on_page: Callable[[records.Page[records.Version]], None],
    ) -> None:
        self._api = api
        self._store = store
        self._full = full
        self._on_page = on_page
        self._tasks = TaskGroup()
        self._failed = False
        self._pages = 0
        self._splits = 0

    def read(self, windows: Sequence[Window]) -> None:
        with self._tasks:
            for window in windows:
                if window is windows[-1]:
                    self._read(window)
                else:
                    self._tasks.run(partial(self._read, window))

    def _read(self, window: Window) -> None:
        try:
            self._page_through(window)
        except BaseException:
            self._failed = True
            raise

    def _page_through(self, window: Window) -> None:
        pages = self._api.versions(self._store.id, full=self._full, since=window.since, until=window.until)
        for page in pages:
            self._on_page(page)
            times = [version.created_at for version in page.items]
            if not page.more or (times and window.since and min(times) < window.since):
                break
            raise_if_stopped()
            if self._failed:
                return
            if times:
                self._advance(window, times)
        if window.pk:
            with write_transaction():
                window.delete()

    def _advance(self, window: Window, times: list[datetime]) -> None:
        window.until = min(times)
        cut = self._cut(window, times)
        rest = None
        self._pages += 1
        earned = self._splits < self._pages // _PAGES_PER_SPLIT
        if cut and earned and self._tasks.reserve():
            self._splits += 1
            # The bounds overlap at the cut, as the API may round them.
            rest = Window(store_id=self._store.id, since=window.since, until=cut)
            window.since = cut
        try:
            if window.pk:
                with write_transaction():
                    Window.objects.filter(pk=window.pk).update(since=window.since, until=window.until)
                    if rest:
                        rest.save()
        finally:
            if rest:
                self._tasks.start(partial(self._read, rest))

    def _cut(self, window: Window, times: list[datetime]) -> datetime | None:
        oldest = min(times)
        left = oldest - (window.since or self._store.created_at)
        per_page = max(times) - oldest
        if per_page < _TICK or left < per_page * _PAGES_WORTH_SPLITTING:
            return None
        return oldest - min(left / 2, per_page * _PAGES_KEPT)
