"""Switches for behaviour that the API leaves unconfirmed, or that is odd but allowed."""

from dataclasses import dataclass

from console.api.limits import STORE_CAPACITY


@dataclass(slots=True)
class Quirks:
    capacity: int = STORE_CAPACITY
    refusal_status: int = 400
    redact_twice_fails: bool = False
    deleted_versions_redactable: bool = True
    expire_on_delete: bool = True
    conflict_details: bool = True
    listing_lag: float = 0.0
    short_pages: bool = False
    dreams_enabled: bool = True
    dreams_fail: bool = False
    required_key: str | None = None
    required_workspace: str | None = None
    clock_offset: float = 0.0
