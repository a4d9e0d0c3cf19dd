"""The API service: the only code that talks to Anthropic."""
