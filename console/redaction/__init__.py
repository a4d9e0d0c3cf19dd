"""Taking sensitive text out of one memory and its history."""
