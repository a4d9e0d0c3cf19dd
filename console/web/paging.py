"""The one pager. It never counts, so a page costs the same in any list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest

from console.web.forms import OptionsForm, submitted

T = TypeVar("T")


class PageForm(OptionsForm):
    page = forms.IntegerField(required=False, min_value=1, max_value=10**8)


@dataclass(frozen=True)
class Paged(Generic[T]):
    """What `parts/pager.html` shows."""

    items: list[T]
    number: int
    more: bool


def page_number(request: HttpRequest) -> int:
    return PageForm(submitted(request)).options["page"] or 1


def paged(request: HttpRequest, found: Sequence[T] | QuerySet[Any, T], size: int = 50) -> Paged[T]:
    number = page_number(request)
    items = list(found[(number - 1) * size : number * size + 1])
    return Paged(items[:size], number, len(items) > size)
