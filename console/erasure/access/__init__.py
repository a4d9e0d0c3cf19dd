"""Answering an access request."""
