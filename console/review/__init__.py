"""The inbox of changes that nobody has looked at yet."""
