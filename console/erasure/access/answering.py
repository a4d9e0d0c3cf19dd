"""Reading a person's places fresh, downloading their document, and closing an access request."""

from collections.abc import Collection

from console import audit_log
from console.db.transactions import write_transaction
from console.erasure import fresh, reading, states
from console.erasure.access.document import Document, restore_key, strike_key
from console.erasure.person import requests
from console.erasure.person.subject import report_for
from console.erasure.results import stamp
from console.mirror import sync
from console.models import Erasure, Store
from console.models.erasure import Download
from console.plans.draft import Invalid
from console.text.people import Report

CHANGED = "What is held has changed since you opened this page, so nothing was downloaded. Read it again."


def read_document(case: Erasure) -> Document:
    """Raises `ApiError` rather than let a redacted text through."""
    is_small = Store.objects.count() <= reading.FEW_STORES
    if is_small:
        sync.run()
    report = report_for(case)
    if not is_small and (affected := _stores(report)):
        sync.run(sorted(affected))
    read: set[tuple[str, str]] = set()
    while True:
        unread = _memories(report) - read
        fresh.read_histories(sorted(unread))
        read |= unread
        report = report_for(case)
        if _memories(report) <= read:
            return Document(case, report)


def _memories(report: Report) -> set[tuple[str, str]]:
    """Without those in a store that a sync has since found deleted."""
    stores = Store.objects.in_bulk(_stores(report))
    return {(each.store_id, each.memory_id) for each in report.memories if each.store_id in stores}


def _stores(report: Report) -> set[str]:
    return {each.store.id for each in report.stores} | {each.store_id for each in report.memories}


def open_questions(document: Document) -> int:
    """How many unanswered questions keep something out of the document."""
    asked = requests.about_identity(document.report)
    return sum(question.is_open for question in asked)


def choose(case: Erasure, *, struck: Collection[str], restored: Collection[str]) -> None:
    """Leaves these entries out of the document and puts these withheld words back, and no others."""
    chosen = [strike_key(key) for key in struck if requests.is_key(key)]
    chosen += [restore_key(key) for key in restored if requests.is_key(key)]
    prefixes = (strike_key(""), restore_key(""))
    with requests.editing(case):
        others = {key: value for key, value in case.answers.items() if not key.startswith(prefixes)}
        case.answers = others | dict.fromkeys(chosen, True)


def record_download(document: Document, *, seen: str, by: str) -> None:
    """Call it before the file is handed over. `seen` is the digest of what the officer read."""
    case = document.case
    if seen != document.digest():
        raise Invalid(CHANGED)
    with requests.editing(case):
        case.facts["download"] = Download(
            at=stamp(document.made_at),
            as_of=stamp(document.as_of),
            complete=document.complete and not open_questions(document),
            passages=len(document.included),
            struck=len(document.entries) - len(document.included),
        )
    store_ids = {passage.store_id for entry in document.included for passage in entry.found}
    for store_id in store_ids or {""}:
        audit_log.record(by, "download", store_id=store_id, target=case.id, reference=case.reference)


def close(case: Erasure, *, by: str) -> None:
    with write_transaction():
        case.refresh_from_db()
        if case.type != Erasure.Type.ACCESS or case.state != Erasure.State.PREVIEW:
            raise Invalid("Only an open access request can be closed as answered.")
        if "download" not in case.facts:
            raise Invalid("Download the document first, as it cannot be made once the request is closed.")
        if not case.facts["download"]["complete"]:
            raise Invalid(
                "The document that was downloaded may lack something, as a question was open or a store "
                "could not be read. Deal with that, and download it again."
            )
        case.actor = by
        states.wipe(case, to=Erasure.State.ANSWERED)
    states.log(case, by, "answered")
