"""Sorts what a verification found by what should happen to it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from django.db.models import QuerySet
from django.utils import timezone

from console.erasure import left_earlier, reach, retention, subjects
from console.erasure.replanning import EDIT_LOST, awaits_listing
from console.erasure.results import UNANSWERED, Remaining
from console.erasure.subject import Place, Scan
from console.models import EarlierDetails, Erasure, Match, Memory, Step, Version
from console.plans.actions.base import REFUSED
from console.plans.actions.redact import UNLISTED

Choice = Match.Choice

NOT_PREVIEWED = "It appeared after the last preview, so nobody has decided on it."
LEFT = "It is in an archived store, where it could only be deleted, and was left."
LEFT_AS_OTHER = "It was marked as someone else, and has been written to since."
LEFT_TO_A_PERSON = (
    "Earlier, the edit by hand could not be saved. Press Erase again, and choose what is to go."
)
NOT_REDACTED = "Every version of this memory was to be redacted, and these were not."
NOT_DELETED = "This session was to be deleted, and was not."
WRITTEN_BACK = "The text was written again while the erasure ran."
IN_EARLIER_DETAILS = "The console keeps the store's earlier details for a legal hold."


@dataclass
class Verdict:
    # Nobody has previewed these.
    unseen: list[Place] = field(default_factory=list)
    # The choice was carried out, but the text is there again.
    again: list[Match] = field(default_factory=list)
    # All of the above, and what a failure, a choice or an open question left behind.
    remaining: list[Remaining] = field(default_factory=list)


def judge(scan: Scan) -> Verdict:
    return _Judging(scan).verdict()


class _Judging:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._case = scan.case
        self._steps = Step.objects.filter(plan__erasures=scan.case)
        self._decided = {match.place: match for match in scan.case.matches.filter(approved=True)}
        self._failures = _failures(self._steps)
        self._kept = scan.kept_versions()
        self._retention = retention.Retention()
        self._verdict = Verdict()

    def verdict(self) -> Verdict:
        for place in self._scan.places():
            self._sort(place)
        for place in self._scan.unanswered():
            self._note(place, UNANSWERED)
        for match in self._decided.values():
            self._check_deletion(match)
        # A lost edit counts even if another case has erased the terms there.
        for step in self._steps.filter(code=EDIT_LOST):
            self._note_once(Place(step.store_id, step.memory_id), step.reason)
        for memory in Memory.objects.filter(id__in=self._case.edits_left_to_a_person):
            self._note_once(Place(memory.store_id, memory.id), LEFT_TO_A_PERSON)
        for memory in _unlisted(self._steps):
            self._note_once(Place(memory.store_id, memory.id), UNLISTED)
        for place in left_earlier.versions(self._case):
            self._note_unreported(place, left_earlier.REASON)
        for place in left_earlier.details(self._scan):
            self._note(place, left_earlier.REASON)
        reported_stores = {item["store_id"] for item in self._verdict.remaining if not item["memory_id"]}
        for store_id in _in_earlier_details(self._case):
            if store_id not in reported_stores:
                self._note(Place(store_id), IN_EARLIER_DETAILS)
        return self._verdict

    def _sort(self, place: Place) -> None:
        match = self._decided.get(place.key)
        if match and match.choice == Choice.OTHER and not place.memory_id:
            return
        if match and match.others:
            place = replace(place, version_ids=[key for key in place.version_ids if key not in match.others])
            if not place.version_ids:
                return
        if match is None and place.session_id and self._case.is_about_person:
            # It is a sure match, so cleaning it needs no preview of its own.
            match = Match(erasure=self._case, session_id=place.session_id, first_at=timezone.now())
            match.choice = Choice.REPLACE
            match.approved = True
        reason = self._reason(place, match)
        if reason == NOT_PREVIEWED:
            self._verdict.unseen.append(place)
        elif reason == WRITTEN_BACK and match:
            match.writers = sorted({*match.writers, *reach.writers(place.version_ids)})
            self._verdict.again.append(match)
        self._note(place, reason)

    def _holds(self, place: Place) -> list[str]:
        match = self._decided.get(place.key)
        deletes = place.is_whole or (match is not None and match.choice == Choice.DELETE)
        return self._retention.on(*place.key, deletes=deletes)

    def _reason(self, place: Place, match: Match | None) -> str:
        if references := self._holds(place):
            return retention.reason(references)
        whole_store = self._decided.get((place.store_id, "", ""))
        if whole_store and whole_store.deletes_store and whole_store.place in self._failures:
            return self._failures[whole_store.place]
        if match is None or match.choice == Choice.OTHER:
            return NOT_PREVIEWED
        if place.is_whole and match.choice != Choice.DELETE:
            return NOT_PREVIEWED
        if place.key in self._failures:
            return self._failures[place.key]
        if match.choice == Choice.LEAVE:
            return _why_left(match)
        return WRITTEN_BACK

    def _check_deletion(self, match: Match) -> None:
        """What was to go whole must be gone, whether or not it holds a term."""
        if match.redacts_everything:
            versions = Version.objects.filter(memory_id=match.memory_id, redacted_at=None)
            place = Place(*match.place, version_ids=sorted(versions.values_list("id", flat=True)))
            self._note_unreported(place, self._failures.get(match.place, NOT_REDACTED))
        elif match.session_id and match.choice == Choice.DELETE:
            place = Place(*match.place)
            if self._holds(place) or match.place in self._failures:
                self._note(place, f"{NOT_DELETED} {self._failures.get(match.place, '')}")

    def _note_once(self, place: Place, reason: str) -> None:
        if place.memory_id not in {item["memory_id"] for item in self._verdict.remaining}:
            self._note(place, reason)

    def _note_unreported(self, place: Place, reason: str) -> None:
        known = {key for item in self._verdict.remaining for key in item["version_ids"]}
        known.update(self._kept)
        if match := self._decided.get(place.key):
            known.update(match.others)
        if left := [key for key in place.version_ids if key not in known]:
            self._note(replace(place, version_ids=left), reason)

    def _note(self, place: Place, reason: str) -> None:
        item = Remaining(
            store_id=place.store_id, memory_id=place.memory_id, version_ids=place.version_ids, reason=reason
        )
        if references := self._holds(place):
            item["holds"] = references
            item["reason"] = retention.reason(references)
        if place.session_id:
            item["session_id"] = place.session_id
        self._verdict.remaining.append(item)


def _failures(steps: QuerySet[Step]) -> dict[tuple[str, str, str], str]:
    refused = steps.filter(state=Step.State.FAILED, action=Step.Action.REDACT, code=REFUSED)
    stopped = steps.filter(action=Step.Action.REPLAN).exclude(state=Step.State.DONE).exclude(code="unlisted")
    return {(step.store_id, step.memory_id, step.result_id): step.reason for step in [*refused, *stopped]}


def _unlisted(steps: QuerySet[Step]) -> Iterator[Memory]:
    """While a memory's last change is not listed, versions that hold a term may be missing too."""
    waited = steps.filter(code="unlisted").values("memory_id")
    return filter(awaits_listing, Memory.objects.filter(id__in=waited).select_related("head"))


def _in_earlier_details(case: Erasure) -> list[str]:
    """The held stores that no longer name the subject, while the console keeps details that did."""
    kept = EarlierDetails.objects.all()
    if case.scope:
        kept = kept.filter(store_id__in=case.scope)
    if not kept:
        return []
    matcher = subjects.of(case).matcher()
    return sorted({details.store_id for details in kept if matcher.matches(*details.texts)})


def _why_left(match: Match) -> str:
    if match.others:
        return LEFT_AS_OTHER
    if match.lost_its_edit and not match.archived:
        return LEFT_TO_A_PERSON
    return LEFT
