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
    "id_document": "ID or account number",
    "health": "Health remark",
    "birth_date": "Date of birth",
    "address": "Postal address",
    "email": "E-mail address",
    "phone": "Phone number",
    "ip": "IP address",
}
# These are stretches of prose, which may have values of other kinds inside them.
PASSAGES = ("injection", "health")


class Hit(NamedTuple):
    """Character offsets of a finding. `rule` is a fixed label, never text from the input."""

    kind: str
    start: int
    end: int
    rule: str
