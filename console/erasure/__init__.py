"""Erasing text from the whole workspace, with a verified receipt."""
