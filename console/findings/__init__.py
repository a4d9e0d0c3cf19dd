"""Secrets, personal data and injections that the detectors found."""
