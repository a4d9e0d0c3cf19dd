"""Store health, duplicates, and deleting or moving many memories at once."""
