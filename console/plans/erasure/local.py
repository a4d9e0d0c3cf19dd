"""Removes an erasure's terms from what the console keeps beside the mirror."""

from collections.abc import Iterator
from typing import Any

from console.api.limits import CONTENT_BYTES
from console.db.transactions import write_transaction
from console.models import Attachment, Erasure, Match, SavedSearch, Session, Step
from console.models.plans import OPEN_STEPS
from console.plans.erasure import cases
from console.plans.erasure.replanning import matcher_for
from console.plans.step_runner import WIPED
from console.text.matching import Matcher, erase, search_form
from console.thread_pool import batches


def purge(erasure: Erasure) -> list[str]:
    """Returns the other open cases that need one of the same terms until they end."""
    matcher = matcher_for(erasure)
    _searches(matcher, erasure.terms)
    _sessions(matcher)
    _drafts(matcher)
    return _other_cases(matcher, erasure)


def _searches(matcher: Matcher, terms: list[str]) -> None:
    """Search runs as people type, so the beginnings of a term go too."""
    forms = [search_form(term) for term in terms]
    for search_id, query in SavedSearch.objects.values_list("id", "query"):
        if matcher.matches(query) or any(search_form(query) in form for form in forms):
            SavedSearch.objects.filter(id=search_id).delete()


def _sessions(matcher: Matcher) -> None:
    named = {key for key, title in Session.objects.values_list("id", "title") if matcher.matches(title)}
    named |= {
        key
        for key, path in Attachment.objects.values_list("session_id", "mount_path")
        if matcher.matches(path)
    }
    for batch in batches(named):
        with write_transaction():
            Session.objects.filter(id__in=batch).update(title="", erased=True)
            Attachment.objects.filter(session_id__in=batch).update(mount_path="")


def _drafts(matcher: Matcher) -> None:
    typed = Step.objects.filter(state__in=[*OPEN_STEPS, Step.State.HELD]).exclude(
        content=None, path=None, payload={}
    )
    for batch in batches(list(typed.values_list("id", flat=True)), 100):
        steps = Step.objects.filter(id__in=batch)
        holding = [
            s.id for s in steps if matcher.matches(s.content or "", s.path or "", *_strings(s.payload))
        ]
        with write_transaction():
            typed.filter(id__in=holding).update(
                content=None, path=None, payload=WIPED, state=Step.State.SKIPPED, code="erased",
                reason="An erasure withdrew this step, as its text held a term.",
            )  # fmt: skip
    for match in Match.objects.exclude(content=None):
        with write_transaction():
            Match.objects.filter(id=match.id).exclude(content=None).update(
                content=erase(matcher, match.content, CONTENT_BYTES)
            )


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings(item)


def _other_cases(matcher: Matcher, erasure: Erasure) -> list[str]:
    """A preview that this case has made pointless is cancelled."""
    still_open = []
    for other in Erasure.objects.exclude(id=erasure.id).exclude(terms=[]):
        shared = [matcher.matches(term) for term in other.terms]
        within = not erasure.scope or (other.scope and set(other.scope) <= set(erasure.scope))
        if all(shared) and within and other.state == Erasure.State.PREVIEW and not other.plans.exists():
            cases.stop(other, by=erasure.actor)
        elif any(shared):
            still_open.append(other.id)
    return still_open
