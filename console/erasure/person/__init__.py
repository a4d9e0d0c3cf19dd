"""Requests about a person."""
