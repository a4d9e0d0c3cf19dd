"""What this feature registers with the core."""

from console.plans import kinds

kinds.register_interactive("attach", "New session")
kinds.register_interactive("start_dream", "New dream")
kinds.register_interactive("cancel_dream", "Dream cancellation")
