"""The other cases that wait for the same memory, and what one case's steps can do for them too.

Each neighbour still takes its own turn afterwards, so leaving one out here only costs calls.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass

from django.db import OperationalError

from console.erasure import subjects
from console.erasure.subject import Subject
from console.models import Match, Memory, Plan, Step, Text, Version
from console.plans import sharing

# Each makes the write take longer to work out, and an agent's write in that time makes it start again.
_MOST_IN_A_WRITE = 100

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Share:
    """What one case is to do in one place."""

    subject: Subject
    match: Match

    @classmethod
    def of(cls, plan: Plan, store_id: str, memory_id: str, session_id: str = "") -> "Share":
        case = plan.erasures.get()
        match = case.matches.get(store_id=store_id, memory_id=memory_id, session_id=session_id)
        return cls(subjects.of(case), match)

    def cleaned(self, head: Version, text: str) -> str:
        """What it makes of the head once that has this text. It does not rename or delete in company."""
        draft = copy(head)
        draft.text = Text(content=text)
        if self.match.choice == Match.Choice.LEAVE or self.subject.deletes(self.match, draft):
            return text
        if self.subject.loses_edit(self.match, draft):
            return text
        clean = self.subject.clean_head(self.match, draft)
        if clean.content is None or clean.path is not None:
            return text
        return clean.content

    def to_redact(self, memory: Memory) -> list[str]:
        versions = Version.objects.filter(memory_id=memory.id, redacted_at=None).order_by("-created_at")
        ids = list(versions.values_list("id", flat=True))
        if not self.match.redacts_everything:
            wanted = self.subject.versions_to_redact(self.match, memory)
            ids = [version_id for version_id in ids if version_id in wanted]
        spared = set(self.match.others)
        if not memory.deleted_at:
            spared.add(memory.head_id)
        return [version_id for version_id in ids if version_id not in spared]


def plans(marker: Step) -> list[Plan]:
    """Those of the other cases that are being erased right now, and have yet to come to this memory."""
    return sharing.waiting_for(
        marker, Plan.objects.filter(erasures__resume_at=None).exclude(id=marker.plan_id)
    )


def to_clean_for(marker: Step, head: Version, text: str) -> list[Plan]:
    """The plans that have something to take out of the head, once the marker's case has made it `text`."""
    found: list[Plan] = []
    for plan in plans(marker):
        with _left_out_if_faulty():
            cleaned = Share.of(plan, head.store_id, head.memory_id).cleaned(head, text)
            if cleaned != text:
                found.append(plan)
                text = cleaned
        if len(found) == _MOST_IN_A_WRITE:
            break
    return found


def cleaned_for(step: Step, head: Version, text: str) -> str:
    """The text once each plan that the step is also for has cleaned it in turn."""
    for plan in sharing.plans_of(step)[1:]:
        text = Share.of(plan, head.store_id, head.memory_id).cleaned(head, text)
    return text


def to_redact_for(marker: Step, memory: Memory, version_ids: Sequence[str]) -> dict[str, list[Plan]]:
    """For each of the versions that the marker's case redacts, the plans that would redact it too."""
    found: dict[str, list[Plan]] = defaultdict(list)
    if not version_ids:
        return found
    own = Share.of(marker.plan, memory.store_id, memory.id)
    # Judging a long history for every neighbour is slow, and their previews have done that.
    all_previewed = set(version_ids) <= set(own.match.version_ids)
    for plan in plans(marker):
        with _left_out_if_faulty():
            share = Share.of(plan, memory.store_id, memory.id)
            wanted = set(share.match.version_ids) - set(share.match.others)
            if not all_previewed:
                wanted = set(share.to_redact(memory))
            for version_id in wanted:
                found[version_id].append(plan)
    return found


@contextmanager
def _left_out_if_faulty() -> Iterator[None]:
    """One case's fault must not stop another. It meets the fault again in its own turn."""
    try:
        yield
    except OperationalError:
        raise
    except Exception:
        logger.exception("An erasure was left out of a step that it could have shared")
