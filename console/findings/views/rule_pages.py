"""The rules, and the form on which one is tried, saved or deleted."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from console import actors
from console.findings import rules, scanning, trial
from console.findings.forms import RuleActionForm, RuleForm
from console.findings.policy import ALERT_BY_DEFAULT, Policy
from console.findings.roles import NeedsRole
from console.models import Role, Rule
from console.models.findings import KIND_ORDER, KINDS
from console.plans.draft import Invalid
from console.web import errors, navigation
from console.web.access import Request, requires
from console.web.forms import posted


@requires(Role.COMPLIANCE)
def listing(request: Request) -> HttpResponse:
    ordered = sorted(Policy().rules, key=lambda rule: KIND_ORDER.index(rule.kind))
    names = actors.names(rule.actor for rule in ordered)
    navigation.recount()
    context = {
        "rows": [(rule, names[rule.actor], rules.pause_of(rule)) for rule in ordered],
        "alert_by_default": [KINDS[kind] for kind in ALERT_BY_DEFAULT],
        "is_applying": scanning.is_behind(),
    }
    return render(request, "findings/rules.html", context)


@requires(Role.COMPLIANCE, "GET POST")
def edit(request: Request, rule_id: str = "") -> HttpResponse:
    saved = get_object_or_404(Rule, id=rule_id) if rule_id else None
    form = RuleForm(posted(request), rule=saved)
    action = RuleActionForm(request.POST).options["do"]
    context: dict[str, Any] = {"form": form, "saved": saved}
    try:
        if saved and action == "delete":
            rules.delete(saved, by=request.user)
            messages.success(request, "The rule is deleted.")
            return redirect("rules")
        if form.is_valid() and action == "save":
            rules.save(form.rule(), by=request.user)
            messages.success(request, "The rule is saved.")
            return redirect("rules")
        if form.is_valid():
            rules.check(form.rule())
            context["trial"] = trial.run(form.rule(), form.cleaned_data["sample"], by=request.user.actor)
    except NeedsRole as refusal:
        if action == "delete":
            return errors.needs_role(request, refusal.role)
        form.add_error(None, "Only an admin can save or change a Remove rule.")
        return render(request, "findings/rule.html", context, status=403)
    except Invalid as error:
        form.add_error(None, str(error))
    return render(request, "findings/rule.html", context)
