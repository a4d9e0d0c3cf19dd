"""Hands the values under a Remove rule to the ordinary erasure. What it may not erase, it alerts."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone

from console.alerts import services as alerts
from console.db.transactions import write_transaction
from console.erasure import services as erasure
from console.findings import judging, queries, rules, scanning, telling
from console.findings.policy import Policy
from console.findings.terms import MOST_ERASED, erasure_terms
from console.models import Erasure, Finding, FoundValue, Rule, Store
from console.models.fields import new_id
from console.models.findings import Action
from console.plans.draft import Invalid
from console.watch import services as watch

_REFERENCE = "auto-remove-"
# A case that is under way may erase the next findings too, and so is given a moment.
_WAIT_FOR_CASE = timedelta(seconds=30)


class _Target(NamedTuple):
    """A case's scope is one store, so that no value is erased where the rule does not ask for it."""

    rule: Rule
    store_id: str


@dataclass
class _Work:
    # Terms by digest.
    cases: dict[_Target, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    only_alert: set[str] = field(default_factory=set)


def remove_due(*, patient: bool) -> bool:
    """Opens the cases for the next few findings. False if there were none, or it is too soon."""
    due = Finding.objects.filter(to_remove=True, stale=False)
    if not due.exists() or (patient and _has_young_case()):
        return False
    with write_transaction():
        policy = Policy()
        work = _Work()
        for finding in due.select_related("text").order_by("id")[:MOST_ERASED]:
            _sort(finding, policy, work)
        for target, terms in work.cases.items():
            if not _open_case(target, terms):
                work.only_alert.update(terms)
        telling.tell(work.only_alert)
        erasing = {digest for terms in work.cases.values() for digest in terms}
        FoundValue.objects.filter(digest__in=erasing).update(told=FoundValue.Told.YES)
    return True


def _has_young_case() -> bool:
    under_way = Erasure.objects.filter(reference__startswith=_REFERENCE, state__in=Erasure.MOVING)
    return under_way.filter(created_at__gt=timezone.now() - _WAIT_FOR_CASE).exists()


def _sort(finding: Finding, policy: Policy, work: _Work) -> None:
    places = judging.places_of([finding.text_id])[finding.text_id]
    is_dismissed = not queries.counted().filter(id=finding.id).exists()
    stores = Store.objects.in_bulk({place.store_id for place in places})
    for place in places:
        store = stores.get(place.store_id)
        if is_dismissed or store is None or not judging.is_to_remove(finding, place, store, policy):
            continue
        rule = policy.rule_for(finding, store, place.path)
        if rule and not rules.pause_of(rule) and _is_removed_throughout(finding.digest, store, policy):
            value = scanning.value_at(finding.text.content, finding.kind, finding.start, finding.end)
            work.cases[_Target(rule, store.id)][finding.digest] = erasure_terms(finding.kind, value)
        else:
            work.only_alert.add(finding.digest)
    newest = max((place.written_at for place in places), default=None)
    Finding.objects.filter(id=finding.id).update(to_remove=False, removed_until=newest)


def _is_removed_throughout(digest: str, store: Store, policy: Policy) -> bool:
    """An erasure takes a value out of a whole store, so no path there may be under a milder rule."""
    findings = list(Finding.objects.filter(digest=digest))
    places = judging.places_of({finding.text_id for finding in findings})
    return all(
        policy.action(finding, store, place.path) == Action.REMOVE
        for finding in findings
        for place in places[finding.text_id]
        if place.store_id == store.id
    )


def _open_case(target: _Target, terms: dict[str, str]) -> bool:
    try:
        case = erasure.erase_unattended(
            reference=_REFERENCE + new_id()[:12],
            terms="\n".join(terms.values()),
            scope=[target.store_id],
            by=target.rule.actor,
        )
    except Invalid:
        return False
    # The rule itself deals with a value that comes back, so no fingerprint of it need be kept.
    watch.set_days(case, 0, by=target.rule.actor)
    link = case.get_absolute_url()
    alerts.add(alerts.Kind.REMOVAL, count=len(terms), link=link, list_link=reverse("erasures"))
    return True
