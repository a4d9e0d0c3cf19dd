"""Switches for behaviour that the API leaves unconfirmed, that is odd but allowed, or that is wrong."""

from dataclasses import dataclass

from console.api.limits import STORE_CAPACITY


@dataclass(slots=True)
class Quirks:
    capacity: int = STORE_CAPACITY
    refusal_status: int = 400
    redact_twice_fails: bool = False
    deleted_versions_redactable: bool = True
    expire_on_delete: bool = True
    expire_on_update: bool = False
    updated_at_early: bool = False
    conflict_details: bool = True
    listing_lag: float = 0.0
    listing_skips_renamed: bool = False
    short_pages: bool = False
    dreams_enabled: bool = True
    dreams_fail: bool = False
    dreams_held: bool = False
    strict_session_updates: bool = False
    mount_root: str = "/mnt/memory"
    workspace_header: bool = True
    required_key: str | None = None
    required_workspace: str | None = None
    clock_offset: float = 0.0
    # Each of these breaks a rule of the API.
    ignores_preconditions: bool = False
    heads_redactable: bool = False
    redaction_keeps_text: bool = False
    ignores_time_filters: bool = False
