"""Keeps what was typed into a list's filter, so that Back and reload find it again.

The text may be a name, so it cannot go in the URL or the browser's storage. It stays in this process's
memory for an hour, for the person who typed it, and the page's URL holds a random key.
"""

import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from django import forms
from django.core.cache import cache
from django.http import QueryDict

from console.web.access import Request
from console.web.forms import KeyField, OptionsForm

_KEPT_SECONDS = 3600


class TypedForm(OptionsForm):
    q = KeyField()


class KeyForm(OptionsForm):
    filter = forms.RegexField(r"^[0-9a-f]{16}\Z", required=False)


@dataclass(frozen=True, repr=False)
class Filter:
    typed: str = ""
    key: str = ""


def of(request: Request) -> Filter:
    """The posted filter, which is then kept, or else the one that the page's URL names."""
    key = KeyForm(_page_query(request)).options["filter"] or secrets.token_hex(8)
    entry = f"filter:{request.user.pk}:{key}"
    if request.method == "POST":
        typed = TypedForm(request.POST).options["q"].strip()
        if typed:
            cache.set(entry, typed, _KEPT_SECONDS)
    else:
        typed = cache.get(entry)
    return Filter(typed, key) if typed else Filter()


def page_url(request: Request, kept: Filter) -> str:
    """The URL of the page that sent this htmx request, with the filter's key in it."""
    query = _page_query(request).copy()
    query.setlist("filter", [kept.key] if kept.key else [])
    return urlsplit(request.htmx.current_url or "")._replace(query=query.urlencode()).geturl()


def _page_query(request: Request) -> QueryDict:
    if request.htmx:
        return QueryDict(urlsplit(request.htmx.current_url or "").query)
    return request.GET
