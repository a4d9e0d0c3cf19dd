"""A case's side of the watch. One watch serves a case and its follow-ups."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet

from console.erasure import gaps, subjects
from console.erasure.reading import Reading
from console.erasure.subject import Scan
from console.models import Erasure, Version
from console.text.fingerprints import Recalled
from console.watch import services as watch

# Generous, for versions that are listed late and for the API's clock.
_LISTED_WITHIN = timedelta(days=1)


def first_case(case: Erasure) -> Erasure:
    """The case that has the watch. A follow-up with another scope has one of its own."""
    while case.follows and (case.follows.scope, case.follows.type) == (case.scope, case.type):
        case = case.follows
    return case


def family(case: Erasure) -> list[Erasure]:
    """The cases that share this one's watch, oldest first."""
    found = [first_case(case)]
    for member in found:
        found += member.follow_ups.filter(scope=case.scope, type=case.type)
    return sorted(found, key=lambda member: member.created_at)


def is_active(case: Erasure) -> bool:
    return watch.is_active(first_case(case))


def begin(scan: Scan, read: Reading, *, searched_at: datetime) -> None:
    """Call it as the case ends, before its identifiers are wiped."""
    case = scan.case
    watch.begin(
        first_case(case),
        as_of=read.as_of,
        searched_at=searched_at,
        terms=case.terms,
        dossier=scan.dossier(),
        answers=case.answers,
    )


def recall(case: Erasure, read: Reading) -> bool:
    """Puts on a case that nobody typed for what the watch finds again. False if there is no watch."""
    if not case.facts.pop("to_recall", False):
        return True
    recalled = watch.recall(first_case(case), _in_doubt(case), also=list(_session_texts(read)))
    if recalled is None:
        return False
    case.facts["recalled"] = True
    _take(case, recalled)
    return True


def still_there(first: Erasure, versions: QuerySet[Version], read: Reading) -> list[str] | None:
    """What its watch knows of these versions and of the stores' and sessions' details. None without one."""
    recalled = watch.look_for(first, versions, also=list(_session_texts(read)))
    if recalled is None:
        return None
    unsaved = Erasure(type=first.type)
    _take(unsaved, recalled)
    return subjects.of(unsaved).terms()


def _take(case: Erasure, recalled: Recalled) -> None:
    case.terms = recalled.terms
    if recalled.dossier:
        case.person = asdict(recalled.dossier.person)
        case.dossier = recalled.dossier.to_data()
        case.answers = recalled.answers


def _in_doubt(case: Erasure) -> QuerySet[Version]:
    """The versions that no receipt vouches for. Fingerprints are too slow to look for in all."""
    receipts = [member.receipt for member in family(case) if member.receipt]
    stores_with_leftovers = {item["store_id"] for receipt in receipts for item in receipt["remaining"]}
    is_new = Q(created_at__gte=first_case(case).created_at - _LISTED_WITHIN)
    return gaps.unsearched(receipts) | Version.objects.filter(is_new | Q(store_id__in=stores_with_leftovers))


def _session_texts(read: Reading) -> Iterator[str]:
    for session in read.sessions or ():
        yield from (session.title, *session.metadata, *session.metadata.values())
