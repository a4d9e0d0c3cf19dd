"""Removes a case's subject from what the console keeps beside the mirror."""

from console.api.limits import CONTENT_BYTES, SESSION_TITLE_CHARS
from console.db.transactions import write_transaction
from console.erasure import cases, subjects
from console.erasure.subject import Scan
from console.erasure.terms import cleaning
from console.mirror.purge import erased
from console.models import Attachment, Erasure, Match, SavedSearch, Session
from console.plans import typed_text
from console.text.matching import Matcher, erase, search_form
from console.thread_pool import batches


def purge(scan: Scan, *, ending_too: set[str]) -> list[str]:
    """Returns the other open cases that need one of the same terms until they end."""
    subject = subjects.of(scan.case)
    matcher = subject.matcher()
    _searches(matcher, subject.terms())
    _sessions(scan.sessions_to_forget())
    _drafts(matcher)
    _previewed_sessions(matcher, scan.case)
    erased(matcher.matches)
    return _other_cases(matcher, scan.case, ending_too)


def _searches(matcher: Matcher, terms: list[str]) -> None:
    """Search runs as people type, so the beginnings of a term go too."""
    forms = [search_form(term) for term in terms]
    for search_id, query in SavedSearch.objects.values_list("id", "query"):
        if matcher.matches(query) or any(search_form(query) in form for form in forms):
            SavedSearch.objects.filter(id=search_id).delete()


def _sessions(session_ids: set[str]) -> None:
    for batch in batches(session_ids):
        with write_transaction():
            Session.objects.filter(id__in=batch).update(title="", erased=True)
            Attachment.objects.filter(session_id__in=batch).update(mount_path="")


def _drafts(matcher: Matcher) -> None:
    typed_text.withdraw_matching(matcher.matches)
    for match in Match.objects.exclude(content=None):
        cleaned = erase(matcher, match.content, CONTENT_BYTES)
        with write_transaction():
            Match.objects.filter(id=match.id).exclude(content=None).update(content=cleaned)


def _previewed_sessions(matcher: Matcher, case: Erasure) -> None:
    """Another open case has its own copy of each title and metadata that it has previewed."""
    session_ids = set(case.matches.exclude(choice=Match.Choice.OTHER).values_list("session_id", flat=True))
    if session_ids <= {""}:
        return
    others = Erasure.objects.exclude(state__in=Erasure.ENDED).exclude(id=case.id)
    with write_transaction():
        for other in others.only("sessions"):
            shared = [session for session in other.sessions if session["id"] in session_ids]
            for session in shared:
                session["title"] = cleaning.field(matcher, session["title"], SESSION_TITLE_CHARS)
                session["metadata"] = cleaning.metadata(matcher, session["metadata"])
            if shared:
                other.save(update_fields=["sessions"])


def _other_cases(matcher: Matcher, case: Erasure, ending_too: set[str]) -> list[str]:
    """A preview of text that this case has made pointless is cancelled."""
    still_open = []
    for other in Erasure.objects.exclude(state__in=Erasure.ENDED).exclude(id__in=ending_too):
        if not (other.terms or other.person):
            continue
        shared = [matcher.matches(term) for term in subjects.of(other).terms()]
        if all(shared) and _is_covered(other, by=case):
            cases.stop(other, by=case.actor)
        elif any(shared):
            still_open.append(other.id)
    return still_open


def _is_covered(other: Erasure, *, by: Erasure) -> bool:
    if by.is_about_person or other.is_about_person:
        return False
    is_within = not by.scope or (other.scope and set(other.scope) <= set(by.scope))
    return bool(is_within) and other.state == Erasure.State.PREVIEW and not other.plans.exists()
