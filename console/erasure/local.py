"""Removes an erasure's terms from what the console keeps beside the mirror."""

from console.api.limits import CONTENT_BYTES
from console.db.transactions import write_transaction
from console.erasure import cases
from console.erasure.replanning import matcher_for
from console.models import Attachment, Erasure, Match, SavedSearch, Session
from console.plans import typed_text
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
    typed_text.withdraw_matching(matcher.matches)
    for match in Match.objects.exclude(content=None):
        with write_transaction():
            Match.objects.filter(id=match.id).exclude(content=None).update(
                content=erase(matcher, match.content, CONTENT_BYTES)
            )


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
