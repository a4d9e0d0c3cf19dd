"""Signing in, users and their roles."""
