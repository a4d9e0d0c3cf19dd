"""What the detectors report."""

from typing import NamedTuple

# Most urgent first.
KINDS: dict[str, str] = {
    "secret": "Secret",
    "injection": "Injection hint",
    "hidden": "Hidden characters",
    "card": "Payment card number",
    "iban": "Bank account (IBAN)",
    "ssn": "US Social Security number",
    "email": "E-mail address",
    "phone": "Phone number",
    "ip": "IP address",
}


class Hit(NamedTuple):
    """Character offsets of a finding. `rule` is a fixed label, never text from the input."""

    kind: str
    start: int
    end: int
    rule: str
