"""The review inbox."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import replace_url

from console.mirror import authors, coverage
from console.models import Role, Store
from console.review import backlog, first_inbox, inbox, reasons, rows
from console.review.forms import BundleForm, InboxForm
from console.web import navigation
from console.web.access import Request, requires
from console.web.forms import submitted

_SAMPLES = 5


@requires(Role.VIEWER, "GET POST")
def changes(request: Request) -> HttpResponse:
    form = InboxForm(submitted(request))
    wanted = form.filter
    backlog.follow_rules()
    found = inbox.load(wanted, after=form.options["after"], rest_after=form.options["rest_after"])
    shown = rows.Rows(
        [*found.flagged.changes, *found.rest.changes], groups=found.groups, by=request.user.actor
    )
    days = inbox.writes_by_day()
    navigation.recount("review")
    context = {
        "inbox": found,
        "flagged": shown.of(found.flagged.changes),
        "batches": rows.summaries_of_batches(found.batches),
        "groups": [shown.summary_of(group) for group in found.groups],
        "rest": shown.of(found.rest.changes),
        # Filtering replaces only the lists.
        "totals": None if request.htmx else inbox.totals(None if wanted else found.count),
        "days": days,
        "busiest": max(day.writes for day in days),
        "filter": wanted,
        "filters": form.filters,
        "options": form.options,
        "store": Store.objects.filter(id=wanted.store).first() if wanted.store else None,
        "authors": authors.choices(),
        "reasons": reasons.CHOICES,
        "coverage": coverage.of([wanted.store] if wanted.store else (), author=wanted.author),
        "start": first_inbox.start(),
        "first_changes_due": not found.count and first_inbox.is_due(),
    }
    response = render(request, "review/inbox.html", context)
    if request.htmx:
        return replace_url(response, reverse("review", query=form.filters))
    return response


@requires(Role.VIEWER, "POST")
def samples(request: Request) -> HttpResponse:
    """A few of a group's changes, picked anew each time."""
    ids = BundleForm(request.POST).changes().order_by("?").values_list("id", flat=True)[:_SAMPLES]
    found = inbox.by_ids(list(ids))
    shown = rows.Rows(found, by=request.user.actor)
    return render(request, "review/samples.html", {"rows": shown.of(found)})
