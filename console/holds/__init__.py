"""Legal holds: stores and memories in which the console deletes and redacts nothing."""
