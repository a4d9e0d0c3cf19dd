"""One decision about the ticked findings, or about all that the filters show."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from console.erasure import services as erasure
from console.findings import queries, services
from console.findings.forms import FilterForm, ManyForm
from console.models import Role, Verdict
from console.plans.draft import Invalid
from console.web import errors
from console.web.access import Request, requires

MOST = 2000
_REVOKE = "Revoke a secret with whoever issued it first. Erasing it does not stop it from working."
_DECISIONS = {
    "dismiss": (Verdict.State.DISMISSED, "Dismissed"),
    "flag": (Verdict.State.FLAGGED, "Flagged"),
    "reopen": (None, "Reopened"),
}


@requires(Role.EDITOR, "POST")
def decide(request: Request) -> HttpResponse:
    filters = FilterForm(request.GET)
    form = ManyForm(request.POST)
    action = form.options["do"]
    value_ids = _chosen(form, filters)
    try:
        if not value_ids:
            messages.warning(request, "Tick at least one finding first.")
        elif action == "erase":
            return send_to_erasure(request, value_ids)
        elif action in _DECISIONS:
            state, verb = _DECISIONS[action]
            count = services.decide_all(value_ids, state, by=request.user)
            messages.success(request, f"{verb} {count:,} of {len(value_ids):,}.")
    except services.NeedsRole as refusal:
        return errors.needs_role(request, refusal.role)
    return redirect(reverse("findings", query=filters.query()))


def send_to_erasure(request: Request, value_ids: list[str]) -> HttpResponse:
    terms, kinds = services.terms_for_erasure(value_ids, by=request.user)
    if "secret" in kinds:
        messages.warning(request, _REVOKE)
    return erasure.start_page(request, terms=terms)


def _chosen(form: ManyForm, filters: FilterForm) -> list[str]:
    if form.options["everything"]:
        value_ids = queries.value_ids(filters.findings(), kind=filters.options["kind"])
        if queries.stamp(value_ids) != form.options["everything"]:
            raise Invalid("The list has changed since you opened it, so nothing was done. Look at it again.")
    else:
        value_ids = list(dict.fromkeys(form.options["value"]))
    if len(value_ids) > MOST:
        raise Invalid(f"At most {MOST:,} findings can be decided at once. Narrow the filters, or add a rule.")
    return value_ids
