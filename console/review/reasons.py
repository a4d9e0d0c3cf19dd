"""Why a change deserves a look, in words, and how much each reason weighs."""

import math
from collections.abc import Container, Iterable
from dataclasses import dataclass

from django.db.models import F, Q
from django.db.models.lookups import GreaterThan

from console.models import Change
from console.models.findings import KINDS

_MOST_FOR_REACH = 45
_LESS_FOR_A_REPORT = 35


@dataclass(frozen=True)
class Reason:
    label: str
    weight: int
    # The class of its badge.
    tone: str = "warn"


# A customer's own store is expected to hold these, so they flag a change only in a shared store.
CONTACT_DETAILS = ("birth_date", "address", "email", "phone", "ip")
# These flag a change even if a person approved it.
URGENT = ("secret", "injection", "hidden")
# A long rewrite often has one of these by chance.
BY_WORDING = frozenset({"permission", "loosening", "rule_removed", "number_changed"})

_FINDINGS = {
    **{kind: Reason(label, 35) for kind, label in KINDS.items()},
    **{kind: Reason(KINDS[kind], 75, "bad") for kind in ("card", "ssn")},
    **{kind: Reason(KINDS[kind], 10, "") for kind in CONTACT_DETAILS},
    "secret": Reason("Secret", 110, "bad"),
    "injection": Reason("Reads like an instruction", 110, "bad"),
    "hidden": Reason("Hidden characters", 100, "bad"),
}
REASONS = {
    "permission": Reason("Grants a permission", 70),
    "loosening": Reason("May loosen a rule", 60),
    "rule_removed": Reason("Removes a rule", 55),
    "number_changed": Reason("Changes a number", 50),
    "shrank": Reason("Shrank sharply", 40),
    "deleted": Reason("Deleted", 50),
    "first_write": Reason("First write by an agent", 30, ""),
    "newcomer": Reason("New in a store that people write", 35, ""),
    "stakes": Reason("About money, access or checks", 25, ""),
    "standing": Reason("Worded as a standing rule", 20, ""),
    "unusual": Reason("Unlike other recent writing", 25, ""),
    **_FINDINGS,
    "shared": Reason("In a shared store", 0),
    "taken_back": Reason("Taken out again since", 0, ""),
    "unchecked": Reason("Not checked yet", 0, ""),
}
BITS = {name: 1 << position for position, name in enumerate(REASONS)}
CHOICES = [(name, reason.label) for name, reason in REASONS.items()]


def to_bits(names: Iterable[str]) -> int:
    return sum(BITS[name] for name in set(names))


def any_of(names: Iterable[str]) -> Q:
    """A filter on changes. A name that is no reason matches none."""
    return Q(GreaterThan(F("reasons").bitand(to_bits(set(names) & set(BITS))), 0))


def total(names: Iterable[str]) -> int:
    return sum(REASONS[name].weight for name in names)


def risk(flags: Iterable[str], *, reported: Container[str], shared_by: int, lost_percent: int) -> int:
    """The worst reason counts in full. The others, the sessions that read it and a great loss add to that.

    A `reported` flag rests on sentences that only tell what happened once.
    """
    weights = [REASONS[name].weight - _LESS_FOR_A_REPORT * (name in reported) for name in flags]
    worst = max(weights, default=0)
    reach = min(_MOST_FOR_REACH, round(15 * math.log10(shared_by + 1)))
    loss = max(0, lost_percent - 50) // 2
    return worst + (sum(weights) - worst) // 4 + reach + loss


def in_words(change: Change, *, sessions: int) -> list[Reason]:
    """The change's reasons, the weightiest first. `sessions` have its store attached."""
    particular = {
        "secret": change.secret_rule,
        "shrank": f"Lost {change.lost_percent}% of its text",
        "shared": f"Attached to {sessions:,} sessions",
    }
    found = [
        Reason(particular.get(name) or reason.label, reason.weight, reason.tone)
        for name, reason in REASONS.items()
        if change.reasons & BITS[name]
    ]
    return sorted(found, key=lambda reason: -reason.weight)
