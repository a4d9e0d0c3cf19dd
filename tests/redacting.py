"""Goes through the redaction pages as a person would."""

from tests.support import submit, url_of


def opened(client, memory, version_id, query=""):
    return client.get(url_of(memory, f"versions/{version_id}/redact/{query}"))


def previewed(client, memory, **cleaned):
    """The preview, after cleaning the current version."""
    return submit(client, opened(client, memory, memory["memory_version_id"]), do="continue", **cleaned)


def redacted(client, memory, **cleaned):
    return submit(client, previewed(client, memory, **cleaned), do="redact")
