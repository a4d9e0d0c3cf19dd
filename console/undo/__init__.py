"""Undoing a session, and restoring a store to a time."""
