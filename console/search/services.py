"""Searches that a person has saved, and what they ask for."""

from collections.abc import Mapping

from django.utils import timezone

from console.mirror.candidates import Query
from console.models import SavedSearch
from console.plans.draft import Invalid
from console.text.matching import TermError
from console.web import inputs
from console.web.access import Request


def query_of(text: str, options: Mapping[str, str]) -> Query:
    since, before = inputs.days(options)
    store_ids = (options["store"],) if options.get("store") else ()
    query = Query(
        text, bool(options.get("history")), bool(options.get("whole_words")), store_ids,
        options.get("author", ""), since, before,
    )  # fmt: skip
    try:
        query.matcher  # noqa: B018 - reads the query, so that a bad one is refused here
    except TermError as error:
        raise Invalid(str(error)) from None
    return query


def saved_search(request: Request, search_id: str) -> SavedSearch | None:
    fresh = SavedSearch.objects.filter(created_at__gt=timezone.now() - SavedSearch.LIFETIME)
    return fresh.filter(id=search_id, user_id=request.user.pk).first()
