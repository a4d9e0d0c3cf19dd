"""Searching every version of every store."""
