"""Erasing a secret or other literal text."""
