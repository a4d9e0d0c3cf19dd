"""The list of alerts, and the settings page with its test."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from console.alerts import destinations, inbox, sending
from console.alerts.forms import SeenForm
from console.models import Role
from console.web import navigation, paging
from console.web.access import Request, requires


@requires(Role.VIEWER)
def listing(request: Request) -> HttpResponse:
    shown_at = timezone.now()
    page = paging.paged(request, inbox.shown_to(request.user.role))
    navigation.recount()
    context = {
        "page": page,
        "rows": inbox.rows(page.items),
        "shown_at": shown_at.isoformat(),
        "has_unseen": inbox.unseen_ids(request.user.role).exists(),
        "goes_out": bool(destinations.configured()),
    }
    return render(request, "alerts/list.html", context)


@requires(Role.EDITOR, "POST")
def mark_seen(request: Request) -> HttpResponse:
    up_to = SeenForm(request.POST).options["up_to"]
    if up_to:
        inbox.mark_seen(up_to=up_to, by=request.user)
    return redirect("alerts")


@requires(Role.ADMIN, "GET POST")
def alert_settings(request: Request) -> HttpResponse:
    if request.method == "POST":
        for number, sent in sending.send_test(by=request.user.actor).items():
            if sent:
                messages.success(request, f"Destination {number} took the test alert.")
            else:
                advice = "Check its URL, and that this machine can reach it."
                messages.warning(request, f"Destination {number} did not take the test alert. {advice}")
        return redirect("alert_settings")
    context = {"destinations": inbox.destination_states(), "has_address": bool(settings.CONSOLE_PUBLIC_URL)}
    return render(request, "alerts/settings.html", context)
