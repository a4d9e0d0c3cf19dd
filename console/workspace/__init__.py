"""Connecting to a workspace, the state of its sync, and the health check."""
