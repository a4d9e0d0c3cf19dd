"""Probes of listing: how soon, in what order, in which pages and through which filters."""

import time
from datetime import timedelta
from typing import Any

from django.conf import settings

from console.api.client import items
from console.api.limits import FULL_PAGE_SIZE
from console.api_check.trial import Differs, Trial, Untried, require

# Far enough that no rounding of a bound explains a version beyond it.
_FAR = timedelta(hours=1)
_MORE_THAN_A_PAGE = FULL_PAGE_SIZE + 2


def listing_lag(trial: Trial) -> None:
    memory = trial.create()
    began = time.monotonic()
    if memory.head_id in _ids(trial):
        return
    trial.history(memory, at_least=1)
    seconds = time.monotonic() - began
    if seconds > settings.LISTING_WAIT_SECONDS:
        raise Differs(f"It took about {seconds:.0f} seconds. An erasure may end incomplete and need Retry.")
    raise Differs(f"It took about {seconds:.1f} seconds. The console waits for it.")


def time_filters(trial: Trial) -> None:
    version = trial.history(trial.create(), at_least=1)[0]
    at = version.created_at
    missed = "A version on the bound is left out, so the console's copy could lack versions."
    require(version.id in _ids(trial, since=at), missed)
    require(version.id in _ids(trial, until=at), missed)
    ignored = "A time filter is ignored, so the console cannot be sure which part of a history it has read."
    require(not _ids(trial, since=at + _FAR), ignored)
    require(not _ids(trial, until=at - _FAR), ignored)


def other_filters(trial: Trial) -> None:
    memory = trial.create()
    trial.update(memory, "second")
    edit, creation, *_ = trial.history(memory, at_least=2)
    require(_ids(trial, memory_id=memory.id) == {edit.id, creation.id}, "The filter by memory is ignored.")
    created = _ids(trial, operation="created")
    require(creation.id in created and edit.id not in created, "The filter by kind of change is wrong.")
    author = creation.created_by
    if author.type != "api_actor":
        raise Differs("Writes are not put down to an API key. One whose reply is lost may show as failed.")
    require(creation.id in _ids(trial, api_key_id=author.id), "The filter by author leaves versions out.")


def memory_pages(trial: Trial) -> None:
    expected = _fill(trial)
    pages = list(trial.api.memories(trial.store.id, full=True))
    listed = list(items(pages))
    require({memory.id for memory in listed} >= expected, "A memory was left out, so it could be missed.")
    require(all(memory.content is not None for memory in listed), "A listed memory came without its text.")
    if len(listed) != len({memory.id for memory in listed}):
        raise Differs("A memory was listed twice. The console keeps it once.")
    if any(len(page.items) < FULL_PAGE_SIZE for page in pages[:-1]):
        raise Differs("Some pages are short or empty. The console reads on, which takes more calls.")


def version_pages(trial: Trial) -> None:
    _fill(trial)
    expected = _ids(trial)
    for memory in items(trial.api.memories(trial.store.id)):
        if memory.head_id not in expected:
            # Versions need not become listed in the order in which they were written.
            expected |= {version.id for version in trial.history(memory, at_least=1)}
    listed = trial.versions(full=True)
    ids = {version.id for version in listed}
    require(ids >= expected, "A version was left out, so an erasure could miss it.")
    times = [version.created_at for version in listed]
    require(times == sorted(times, reverse=True), "They are not newest first, so a sync could stop early.")
    if len(listed) != len(ids):
        raise Differs("A version was listed twice. The console keeps it once.")


def rename_while_listing(trial: Trial) -> None:
    _fill(trial)
    everything = list(items(trial.api.memories(trial.store.id)))
    pages = trial.api.memories(trial.store.id, full=True)
    seen = {memory.id for memory in next(pages).items}
    to_come = [memory for memory in everything if memory.id not in seen]
    if not to_come:
        raise Untried("All the memories came on one page.")
    # If the listing goes by path, this moves the memory to the part that has been read.
    renamed = trial.update(to_come[-1], path="/0")
    if renamed.id not in {memory.id for memory in items(pages)}:
        raise Differs("It is left out. The console asks for each memory that a listing lacks.")


def _ids(trial: Trial, **filters: Any) -> set[str]:
    return {version.id for version in trial.versions(**filters)}


def _fill(trial: Trial) -> set[str]:
    """Makes the store hold more memories than one page does, and returns their ids."""
    ids = {memory.id for memory in items(trial.api.memories(trial.store.id))}
    missing = _MORE_THAN_A_PAGE - len(ids)
    return ids | {trial.create().id for _ in range(missing)}
