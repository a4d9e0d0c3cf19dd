"""The behaviours that the console relies on, in the order in which they are tried.

A probe returns if the API agrees, and otherwise raises `Unsafe`, `Differs` or `Untried`.
"""

from collections.abc import Callable

from console.api_check.probes import listings, memories, redaction, workspace
from console.api_check.trial import Trial

PROBES: dict[Callable[[Trial], None], str] = {
    workspace.workspace_header: "Replies say which workspace answered.",
    workspace.clocks: "The API's clock agrees with this machine's.",
    workspace.store_details: "Changing a store's metadata keeps the other keys, and can remove one.",
    workspace.sessions: "Sessions can be listed by store, and deployments can be listed.",
    workspace.dreams: "Dreams can be listed.",
    listings.listing_lag: "A new version is listed at once.",
    memories.exact_bytes: "Text comes back byte for byte, up to the largest size, with its SHA-256 hash.",
    memories.new_versions: "An edit or a rename writes one version, and a change of nothing writes none.",
    memories.memory_times: "A memory's time is that of its current version.",
    memories.stale_update: "An edit is refused if the memory changed in the meantime.",
    memories.stale_delete: "A deletion is refused if the memory changed in the meantime.",
    memories.taken_paths: "A path that is taken is refused, and the refusal names the memory that has it.",
    memories.deletion: "A deleted memory is gone, and its versions remain.",
    redaction.current_version: "The current version of a memory cannot be redacted.",
    redaction.old_version: "Redaction removes one version's text, path, hash and size.",
    redaction.twice: "Redacting a version again succeeds.",
    redaction.deletion_record: "The record of a deletion can be redacted, which removes its path.",
    listings.time_filters: "Versions can be filtered by time, and the bounds are included.",
    listings.other_filters: "Versions can be filtered by memory, kind of change and author.",
    listings.memory_pages: "Paging gives every memory once, in full pages.",
    listings.version_pages: "Paging gives every version once, newest first.",
    listings.rename_while_listing: "A memory that is renamed during a listing is still listed.",
    # Last, as archiving cannot be undone.
    workspace.archived_store: "An archived store is listed and refuses edits, but can be erased from.",
}
