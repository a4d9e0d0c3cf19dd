"""What this feature registers with the core."""

from console.plans import kinds

kinds.register_interactive("create_store", "New store")
kinds.register_interactive("update_store", "Store change")
kinds.register_interactive("archive_store", "Archiving")
kinds.register_interactive("delete_store", "Store deletion")
