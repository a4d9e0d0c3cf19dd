"""What this feature registers with the core."""

from console.plans import kinds

kinds.register_interactive("create", "New memory")
kinds.register_interactive("edit", "Edit", follows_renames=True)
kinds.register_interactive("delete", "Deletion")
kinds.register_interactive("undelete", "Undelete")
kinds.register_interactive("roll_back", "Rollback", follows_renames=True)
