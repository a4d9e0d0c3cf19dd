"""Which action the rules give a finding in a place."""

from collections.abc import Iterable

from console.findings import custom, scopes
from console.models import Finding, Rule, Scan, Store
from console.models.findings import CUSTOM, Action
from console.text.detectors import Hit
from console.text.detectors.vendors import FORMATS
from console.thread_pool import batches

ALERT_BY_DEFAULT = ("secret", "injection", "hidden", "card")
# The kinds that a checksum or a vendor's prefix can prove.
REMOVABLE = ("secret", "card", "iban")
_VENDOR_TOKENS = FORMATS.keys() - {"JSON Web Token"}


def revision() -> int:
    return Scan.objects.values_list("revision", flat=True).first() or 0


def default_action(kind: str) -> Action:
    if kind == CUSTOM:
        return Action.NONE
    if kind in ALERT_BY_DEFAULT:
        return Action.ALERT
    return Action.REPORT


def _is_proved(finding: Finding) -> bool:
    if finding.kind == "secret":
        return finding.rule in _VENDOR_TOKENS
    return finding.kind in REMOVABLE


class Policy:
    """The rules as they are now. The one with the most conditions decides, and among equals the strictest."""

    def __init__(self) -> None:
        self.rules = sorted(Rule.objects.all(), key=lambda rule: (-len(rule.conditions), -rule.action))

    def custom_hits(self, text: str) -> list[Hit]:
        return [hit for rule in self.rules if rule.kind == CUSTOM for hit in custom.hits(rule, text)]

    def stores(self, store_ids: Iterable[str]) -> dict[str, Store]:
        """The stores by id, if any rule needs them."""
        found: dict[str, Store] = {}
        if any(rule.store_name or rule.store_metadata for rule in self.rules):
            for batch in batches(store_ids):
                found |= Store.objects.in_bulk(batch)
        return found

    def rule_for(self, finding: Finding, store: Store | None, path: str | None) -> Rule | None:
        for rule in self.rules:
            is_about = rule.id == finding.rule if finding.kind == CUSTOM else rule.kind == finding.kind
            if is_about and scopes.covers_store(rule, store) and scopes.covers_path(rule, path):
                return rule
        return None

    def action(self, finding: Finding, store: Store | None, path: str | None) -> Action:
        rule = self.rule_for(finding, store, path)
        if rule is None:
            return default_action(finding.kind)
        if rule.action == Action.REMOVE and not _is_proved(finding):
            return Action.ALERT
        return Action(rule.action)
