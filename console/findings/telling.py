"""Raises one alert for each value under an Alert rule, and one summary for values that were there before."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from console.alerts import services as alerts
from console.db.transactions import write_transaction
from console.models import Finding, FoundValue, Verdict
from console.models.findings import Action
from console.thread_pool import batches

Told = FoundValue.Told


def tell(digests: Iterable[str]) -> None:
    for batch in batches(digests):
        _alert(FoundValue.objects.filter(digest__in=batch).exclude(told=Told.YES))


def keep_for_summary(digests: Iterable[str]) -> None:
    for batch in batches(digests):
        FoundValue.objects.filter(digest__in=batch, told=Told.NO).update(told=Told.IN_SUMMARY)


def has_summary() -> bool:
    return FoundValue.objects.filter(told=Told.IN_SUMMARY).exists()


def summarise() -> None:
    waiting = FoundValue.objects.filter(told=Told.IN_SUMMARY)
    still_alerting = Finding.objects.filter(digest=OuterRef("digest"), action__gte=Action.ALERT)
    with write_transaction():
        waiting.exclude(Exists(still_alerting)).update(told=Told.NO)
        _alert(waiting)


def _alert(values: QuerySet[FoundValue]) -> None:
    dismissed = Verdict.objects.filter(state=Verdict.State.DISMISSED).values("digest")
    with write_transaction():
        new = values.exclude(digest__in=dismissed)
        count = new.count()
        if count:
            listing = reverse("findings")
            link = new.get().get_absolute_url() if count == 1 else listing
            found = Finding.objects.filter(digest__in=new.values("digest"))
            kinds = set(found.values_list("kind", flat=True).distinct())
            alerts.add(alerts.Kind.FINDING, count=count, link=link, list_link=listing, about=kinds)
        values.update(told=Told.YES)
