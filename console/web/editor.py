"""The text editor's form, and handing a draft back when its page is gone."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django import forms
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import render

from console.api.errors import ApiError
from console.api.limits import CONTENT_BYTES
from console.models.fields import to_bytes
from console.text.endings import to_editor
from console.web.access import Request
from console.web.errors import Problem
from console.web.forms import ExactTextField, OptionsForm

View = Callable[..., HttpResponse]

_GONE = "What you were working on was deleted meanwhile, so nothing was saved."


class VerbatimField(forms.Field):
    """One line exactly as it was typed, for a planner to judge and name the cause."""

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, **options)

    def to_python(self, value: str | None) -> str:
        return value or ""


class EditorForm(OptionsForm):
    """What `memories/editor.html` posts. A field that was not posted keeps its original."""

    content = ExactTextField()
    path = VerbatimField()
    # Remembers the line endings, in case the original is redacted or expires meanwhile.
    crlf = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict, *, original: str, path: str) -> None:
        super().__init__(data, initial={"content": original, "path": path})
        cast(ExactTextField, self.fields["content"]).original = original

    def clean_content(self) -> str:
        return str(self._posted_or_original("content"))

    def clean_path(self) -> str:
        return str(self._posted_or_original("path"))

    def clean(self) -> None:
        if self.cleaned_data["crlf"] and not self.initial["content"]:
            self.cleaned_data["content"] = self.cleaned_data["content"].replace("\n", "\r\n")

    def _posted_or_original(self, name: str) -> Any:
        return self.cleaned_data[name] if name in self.data else self.initial[name]


def fields(request: Request, original: str, path: str) -> dict[str, Any]:
    """The `editor` of `memories/editor.html`, and under `exact` the text as it would be saved."""
    form = EditorForm(request.POST, original=original, path=path)
    exact = form.options["content"]
    shown = to_editor(exact)
    return {
        "exact": exact,
        "content": shown,
        "path": form.options["path"],
        "crlf": 0 < exact.count("\r\n") == exact.count("\n"),
        "limit": CONTENT_BYTES,
        # The bytes that a text area hides, such as the CR of each CRLF.
        "hidden_bytes": len(to_bytes(exact)) - len(to_bytes(shown)),
        "unsaved": "content" in form.data,
    }


def keeps_draft(field: str = "content") -> Callable[[View], View]:
    """Shows a posted field's text on the error page, if the view finds its subject gone or unreadable.

    Put it below `@requires`.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
            try:
                return view(request, *args, **kwargs)
            except (Http404, ApiError) as error:
                draft = request.POST.get(field)
                if not draft or request.htmx:
                    raise
                gone = isinstance(error, Http404)
                problem = Problem(_GONE) if gone else Problem.of(error)
                context = {"title": "Not saved", "problem": problem, "draft": draft}
                return render(request, "errors/problem.html", context, status=404 if gone else 200)

        return guarded

    return decorate
