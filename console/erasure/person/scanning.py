"""Finds the texts that a search for people wants, by their search forms."""

from collections.abc import Iterator
from itertools import chain

from django.core.cache import cache
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from console.mirror import prefilter
from console.models import ContentIndex, PathIndex
from console.text.people import Sieve
from console.thread_pool import batches, parallel

# With more keys than this, one pass of the sieve over every text is quicker than the database's `LIKE`.
_FEW_KEYS = 12
_PAGE = 2000
_RECALLED_SECONDS = 600

Forms = QuerySet[ContentIndex] | QuerySet[PathIndex]


def wanted(sieve: Sieve, texts: Forms, *, after: int = 0) -> Iterator[int]:
    """The ids of the texts that pass the sieve. It wants less as it goes, so each page asks for its keys."""
    last_id = prefilter.last_text_id()
    while keys := prefilter.by_common_endings(sieve.keys):
        scans = [texts]
        if len(keys) <= _FEW_KEYS:
            likely = texts.filter(prefilter.may_hold(keys, "form"))
            scans = [likely.filter(half) for half in prefilter.halves(after, last_id)]
        found = parallel(_first_page, [scan.filter(text_id__gt=after) for scan in scans])
        page = list(chain(*found))[:_PAGE]
        yield from (text_id for text_id, form in page if sieve.wants(form))
        if len(page) < _PAGE:
            return
        after = page[-1][0]


def wanted_again(sieve: Sieve, index: type[ContentIndex | PathIndex]) -> list[int]:
    """The same for a whole index. If this process has just scanned for these keys, it scans only new texts.

    Texts never change, and their ids only grow.
    """
    keys = sieve.keys
    entry = salted_hmac("scan", repr((index.__name__, keys)), algorithm="sha256").hexdigest()
    held, scanned_up_to = cache.get(entry, ([], 0))
    last_id = prefilter.last_text_id()
    texts = index.objects.all()
    found = []
    for batch in batches(held):
        found += [text_id for text_id, form in _forms(texts.filter(text_id__in=batch)) if sieve.wants(form)]
    found += wanted(sieve, texts, after=scanned_up_to)
    # Otherwise a key was only sampled, and more texts may hold it.
    if sieve.keys == keys:
        cache.set(entry, ([text_id for text_id in found if text_id <= last_id], last_id), _RECALLED_SECONDS)
    return found


def _forms(texts: Forms) -> QuerySet[ContentIndex | PathIndex, tuple[int, str]]:
    return texts.order_by("text_id").values_list("text_id", "form")


def _first_page(texts: Forms) -> list[tuple[int, str]]:
    return list(_forms(texts)[:_PAGE])
