"""Tells people about trouble, in the console and through Apprise."""
