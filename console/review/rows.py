"""What the inbox's rows and groups say before they are opened.

They make no API call, so they quote only current text, and a deleted memory's path is loaded by itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.urls import reverse

from console import actors, audit_log
from console.mirror import prefilter
from console.models import Change, Memory, Plan
from console.plans import kinds
from console.review import backlog, histories, inbox, marks, reasons
from console.review.inbox import Bundle
from console.review.reasons import Reason
from console.text import shapes

_MASK = "••••••••"
_BADGES = 2


@dataclass(frozen=True, repr=False)
class Row:
    change: Change
    memory: Memory
    reasons: list[Reason]
    quote: str

    @property
    def badges(self) -> list[Reason]:
        """The weightiest reasons, and how far the store reaches."""
        own = [reason for reason in self.reasons if reason.weight]
        return [reason for reason in self.reasons if reason not in own[_BADGES:]]

    @property
    def further_reasons(self) -> list[Reason]:
        return [reason for reason in self.reasons if reason not in self.badges]

    @property
    def state(self) -> str:
        return marks.state_of(self.memory)

    @property
    def is_alone(self) -> bool:
        return self.change.section == Change.Section.ALONE


@dataclass(frozen=True, repr=False)
class Summary:
    """A group, a plan or a dream."""

    bundle: Bundle
    title: str = ""
    template: str = ""
    url: str = ""
    is_new: bool = False
    # In place of a title, for a group of deleted memories.
    deleted_sample_id: str = ""


class Rows:
    """Prepares all of a page's rows at once, and records whose text the person was shown."""

    def __init__(self, changes: Sequence[Change], *, groups: Sequence[Bundle] = (), by: str) -> None:
        samples = inbox.by_ids([group.sample_id for group in groups])
        everything = [*changes, *samples]
        sessions = backlog.sessions_by_store(
            change.store_id for change in everything if change.reasons & reasons.BITS["shared"]
        )
        texts = prefilter.contents(map(_quoted_text_id, everything))
        self._rows = {
            change.id: Row(
                change,
                change.memory,
                reasons.in_words(change, sessions=sessions.get(change.store_id, 0)),
                _quote(change, texts.get(_quoted_text_id(change) or 0, "")),
            )
            for change in everything
        }
        quoted = [(row.change.store_id, row.memory.id) for row in self._rows.values() if row.quote]
        audit_log.record_shown(by, quoted, where="review")

    def of(self, changes: Sequence[Change]) -> list[Row]:
        return [self._rows[change.id] for change in changes]

    def summary_of(self, group: Bundle) -> Summary:
        sample = self._rows.get(group.sample_id)
        if sample is None:
            return Summary(group, "changes")
        summary = Summary(group, template=shapes.template(sample.quote), is_new=sample.change.is_new)
        if sample.memory.deleted_at:
            return replace(summary, deleted_sample_id=sample.memory.id)
        return replace(summary, title=path_pattern(sample.memory))


def path_pattern(memory: Memory) -> str:
    """What its path has in common with those of its group."""
    return shapes.path_pattern(memory.path or "(redacted path)")


def _quoted_text_id(change: Change) -> int | None:
    head = change.memory.head
    if head is None or not (change.quote_end or change.quote_is_masked):
        return None
    return head.text_id


def _quote(change: Change, text: str) -> str:
    quote = text[change.quote_start : change.quote_end]
    if change.quote_is_masked:
        quote += _MASK
    return " ".join(quote.split())


def summaries_of_batches(bundles: Sequence[Bundle]) -> list[Summary]:
    plans = Plan.objects.in_bulk([bundle.key.removeprefix(histories.PLAN) for bundle in bundles])
    people = actors.names(plan.actor for plan in plans.values())
    summaries = []
    for bundle in bundles:
        if bundle.key.startswith(histories.DREAM):
            url = reverse("dream", args=[bundle.key.removeprefix(histories.DREAM)])
            summaries.append(Summary(bundle, "A dream's output", url=url))
        elif plan := plans.get(bundle.key.removeprefix(histories.PLAN)):
            kind = kinds.of(plan)
            summaries.append(Summary(bundle, f"{kind.label} by {people[plan.actor]}", url=kind.url()))
        else:
            summaries.append(Summary(bundle, "A plan approved here"))
    return summaries
