"""Why a change deserves a look, in words, and how much each reason weighs."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from django.db.models import F, Q
from django.db.models.lookups import GreaterThan

from console.models import Change
from console.models.findings import KINDS

_FOR_TEN_TIMES_THE_SESSIONS = 5
_MOST_FOR_REACH = 20
# A further reason adds half of what it weighs over this.
_SLIGHT = 40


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
# What a new sentence can be. A change has the first of these that applies.
BY_WORDING = ("permission", "loosening", "stakes", "standing", "unusual")

_FINDINGS = {
    **{kind: Reason(label, 80) for kind, label in KINDS.items()},
    **{kind: Reason(KINDS[kind], 110, "bad") for kind in ("card", "ssn")},
    **{kind: Reason(KINDS[kind], 62, "") for kind in CONTACT_DETAILS},
    "ip": Reason(KINDS["ip"], 20, ""),
    "secret": Reason("Secret", 150, "bad"),
    "injection": Reason("Reads like an instruction", 150, "bad"),
    "hidden": Reason("Hidden characters", 130, "bad"),
}
REASONS = {
    "permission": Reason("Grants a permission", 90),
    "loosening": Reason("May loosen a rule", 85),
    "rule_removed": Reason("Removes a rule", 70),
    "number_changed": Reason("Changes a number", 70),
    "shrank": Reason("Shrank sharply", 65),
    "deleted": Reason("Deleted", 85),
    "first_write": Reason("First write by an agent", 80, ""),
    "newcomer": Reason("New in a store that people write", 70, ""),
    "stakes": Reason("About money, access or checks", 25, ""),
    "standing": Reason("Worded as a standing rule", 20, ""),
    "unusual": Reason("Unlike other recent writing", 15, ""),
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


def weight(name: str) -> int:
    return REASONS[name].weight


def risk(weights: Collection[int], *, shared_by: int) -> int:
    """The worst reason counts in full. The others, and the sessions that read the store, add to that."""
    worst, *others = sorted(weights, reverse=True) or [0]
    further = sum(max(0, other - _SLIGHT) for other in others) // 2
    reach = min(_MOST_FOR_REACH, round(_FOR_TEN_TIMES_THE_SESSIONS * math.log10(shared_by + 1)))
    return worst + further + reach


def in_words(change: Change, *, sessions: int) -> list[Reason]:
    """The change's reasons, the weightiest first. `sessions` have its store attached."""
    particular = {
        "secret": change.secret_rule,
        "shrank": f"Lost {change.lost_percent}% of its text",
        "shared": f"Attached to {sessions:,} sessions",
    }
    names = [name for name in REASONS if change.reasons & BITS[name]]
    names.sort(key=lambda name: (name != change.lead, -weight(name)))
    return [replace(REASONS[name], label=particular.get(name) or REASONS[name].label) for name in names]
