"""Searches that a person has saved, what they ask for, and what can be done with their results."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone

from console import audit_log
from console.mirror import search
from console.mirror.candidates import Query
from console.models import Erasure, Memory, Plan, SavedSearch, Session, Store, Version
from console.plans.draft import Invalid
from console.search.forms import FiltersForm
from console.text.matching import TermError, for_search, split_at_or
from console.web.access import Request

_ID = re.compile(r"(?:memstore|mem|memver|sesn|drm)_[\w-]+|[0-9a-f]{24}", re.ASCII)


class BulkAction(NamedTuple):
    label: str
    url_name: str
    posts: bool


bulk_actions: list[BulkAction] = []


def add_bulk_action(label: str, url_name: str, *, posts: bool = False) -> None:
    """Puts a button above the results, for those who can edit. The URL takes the search's id.

    The button is a link to a form, or with `posts` it posts, for an action that has nothing to ask.
    """
    bulk_actions.append(BulkAction(label, url_name, posts))


def validate(query: Query) -> None:
    """Raises `Invalid` if the words cannot be searched for."""
    try:
        for_search(query.text, query.whole_words)
    except TermError as error:
        raise Invalid(str(error)) from None


def query_of(text: str, options: Mapping[str, str]) -> Query:
    query = FiltersForm(options).query(text)
    validate(query)
    return query


def saved_search(request: Request, search_id: str) -> SavedSearch | None:
    fresh = SavedSearch.objects.filter(created_at__gt=timezone.now() - SavedSearch.LIFETIME)
    return fresh.filter(id=search_id, user_id=request.user.pk).first()


def save(request: Request, text: str, options: dict[str, str], *, replacing: str = "") -> SavedSearch:
    """Typing on replaces one row, so that the beginnings of a name do not pile up."""
    saved = saved_search(request, replacing) or SavedSearch(user_id=request.user.pk)
    saved.query = text
    saved.options = options
    saved.created_at = timezone.now()
    saved.save()
    audit_log.record(request.user.actor, "search", store_id=options["store"])
    return saved


def still_occurs(text: str) -> bool:
    """False once any side of the search matches nothing that the console holds, history included."""
    queries = [Query(side, history=True) for side in split_at_or(text)]
    return all(any(search.stores(query)) or any(search.every_version(query)) for query in queries)


def url_of_id(text: str) -> str | None:
    """The page of whatever has this id, if the text is one."""
    key = text.strip("`'\"<>.,")
    if not _ID.fullmatch(key):
        return None
    if key.startswith("drm_"):
        return reverse("dream", args=[key[:100]])
    if key.startswith("sesn_"):
        return Session(id=key[:100]).get_absolute_url()
    for model in (Store, Memory, Version, Erasure, Plan):
        if found := model.objects.filter(id=key).first():
            return found.get_absolute_url()
    return None
