"""Listing, browsing, comparing and managing stores."""
