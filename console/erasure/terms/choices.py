"""The choices that a person makes on a preview of text, and approving them."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from console.db.transactions import write_transaction
from console.erasure import approval
from console.erasure.terms import matches, summaries
from console.erasure.terms.subject import Terms
from console.models import Erasure, Match
from console.plans.draft import Invalid, valid_content

Choice = Match.Choice

RECOMMENDED = "recommended"
CHANGED = "Someone changed the choices after you opened this page. Nothing was erased: check them again."


@dataclass(frozen=True)
class Seen:
    """One page of a preview, as a person sent it back."""

    round: int | None
    shown: Collection[int]
    # By the id of the match.
    choices: Mapping[int, str]
    # The `digest` of the matches on other pages.
    elsewhere: str


def digest(found: Iterable[Match]) -> str:
    """Stands for some matches' choices, so that approving covers only what was there to be seen."""
    return hashlib.sha256(repr(sorted((match.id, match.choice) for match in found)).encode()).hexdigest()


def choose(match: Match, choice: str, *, content: str | None = None) -> None:
    if choice not in matches.options(match):
        raise Invalid("That choice is not open for this match.")
    if choice == Choice.EDIT:
        if content is None or Terms(match.erasure).matcher().matches(valid_content(content)):
            raise Invalid("The text still holds a term. Remove every one, or let the console replace them.")
        match.content = content
    match.choice = choice
    with write_transaction():
        undecided = Match.objects.filter(id=match.id, approved=False, erasure__state=Erasure.State.PREVIEW)
        undecided.update(choice=choice, content=match.content)


def save(case: Erasure, seen: Seen, *, for_all: str = "") -> None:
    """Saves the page's choices, and then makes the choice `for_all` the matches that allow it."""
    with write_transaction():
        if not _is_current(case, seen):
            return
        waiting = list(case.matches.filter(approved=False))
        for match in waiting:
            if match.id in seen.choices:
                choose(match, seen.choices[match.id], content=match.content)
            if for_all:
                _choose_in_bulk(match, for_all)


def approve(case: Erasure, seen: Seen, *, by: str) -> None:
    """Does nothing if the preview that the person saw has been approved already."""
    with write_transaction():
        if not _is_current(case, seen):
            return
        problem = CHANGED if _has_changed(case, seen) else ""
        save(case, seen)
        problem = problem or _objection(case)
        if not problem:
            approval.approve(case, by=by)
    # Raised only now, so that the choices stay saved.
    if problem:
        raise Invalid(problem)


def _is_current(case: Erasure, seen: Seen) -> bool:
    case.refresh_from_db()
    return case.state == Erasure.State.PREVIEW and case.facts["previews"] == seen.round


def _has_changed(case: Erasure, seen: Seen) -> bool:
    waiting = list(case.matches.filter(approved=False))
    seen_undecided = set(seen.shown) - set(seen.choices)
    if any(match.choice for match in waiting if match.id in seen_undecided):
        return True
    return seen.elsewhere != digest(match for match in waiting if match.id not in seen.shown)


def _objection(case: Erasure) -> str:
    if undecided := summaries.summary(case).undecided:
        return f"{undecided:,} of the matches still need your decision. Nothing was erased."
    doomed = [match.store_id for match in case.matches.filter(approved=False) if match.deletes_store]
    if case.matches.filter(store_id__in=doomed, choice__in=[Choice.OTHER, Choice.LEAVE]).exists():
        return "A store that is to be deleted holds a memory that you chose to keep. Change one choice."
    return ""


def _choose_in_bulk(match: Match, choice: str) -> None:
    """Never overrides "someone else" or a hand edit. Only `RECOMMENDED` settles named matches."""
    if match.choice in (Choice.OTHER, Choice.EDIT) or match.others:
        return
    if choice == RECOMMENDED:
        if match.named and not match.choice and not (match.archived and match.in_head):
            choose(match, Choice.DELETE)
    elif choice != Choice.EDIT and choice in matches.options(match) and not matches.needs_decision(match):
        choose(match, choice)
