"""Finding a text in many memories and replacing it."""
