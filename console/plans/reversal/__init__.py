"""Planners that take memories back: undoing a session, and restoring a store to a time."""
