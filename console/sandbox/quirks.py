"""Switches for behaviour that the API leaves unconfirmed, that is odd but allowed, or that is wrong."""

from dataclasses import dataclass

from console.api.limits import STORE_CAPACITY


@dataclass(slots=True)
class Quirks:
    # Memories in a store.
    capacity: int = STORE_CAPACITY
    # For a refused redaction, a write to a full or archived store, or deleting a running session.
    refusal_status: int = 400
    # A second redaction of a version is an error.
    redact_twice_fails: bool = False
    # A `deleted` version's path can be redacted.
    deleted_versions_redactable: bool = True
    # Deleting, or updating, a memory drops its versions older than 30 days.
    expire_on_delete: bool = True
    expire_on_update: bool = False
    # `expire_old` takes a live memory's newest versions too, its head included.
    heads_expire: bool = False
    # A memory's times are 40 microseconds before its versions'.
    updated_at_early: bool = False
    # A path conflict names the other memory.
    conflict_details: bool = True
    # Seconds before a new version is listed.
    listing_lag: float = 0.0
    # A listing leaves out memories renamed since its first page.
    listing_skips_renamed: bool = False
    # Pages come empty, short, then full.
    short_pages: bool = False
    # Dreams answer 403 when they are not enabled, end as `failed`, or keep running.
    dreams_enabled: bool = True
    dreams_fail: bool = False
    dreams_held: bool = False
    # A running or archived session cannot be updated.
    strict_session_updates: bool = False
    # Where stores mount. Set a temporary folder to run the SDK's `SessionMemoryStores`.
    mount_root: str = "/mnt/memory"
    # Replies name their workspace.
    workspace_header: bool = True
    # Other keys get 401, and other workspace headers 400.
    required_key: str | None = None
    required_workspace: str | None = None
    # Seconds added to the server's clock and its `Date` header.
    clock_offset: float = 0.0

    # Each of these breaks a rule of the API, to test `check_api`.
    ignores_preconditions: bool = False
    heads_redactable: bool = False
    redaction_keeps_text: bool = False
    ignores_time_filters: bool = False
