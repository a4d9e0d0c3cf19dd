"""What a choice makes of a memory's text, or of a store's or a session's details."""

import sys

from console.api import limits
from console.erasure.terms import hand_edits
from console.models import Match, Store, Version
from console.stores import services as stores
from console.text import matching, structure
from console.text.matching import Matcher


def content(matcher: Matcher, match: Match, head: Version) -> str:
    text = head.content or ""
    path = head.path or ""
    if match.choice == Match.Choice.DROP:
        return structure.drop_lines(matcher, text, path=path)
    if match.choice == Match.Choice.EDIT and (edited := hand_edits.merged(match, text)) is not None:
        text = edited
    return structure.erase(matcher, text, limits.CONTENT_BYTES, path=path)


def store_changes(matcher: Matcher, store: Store) -> stores.Fields:
    return stores.changes(
        store,
        name=field(matcher, store.name, limits.STORE_NAME_CHARS),
        description=field(matcher, store.description, limits.STORE_DESCRIPTION_CHARS),
        metadata=metadata(matcher, store.metadata),
    )


def field(matcher: Matcher, text: str, most_characters: int) -> str:
    cleaned = matching.erase(matcher, text, sys.maxsize)
    if len(cleaned) > most_characters:
        return matching.erase(matcher, text, 0)
    return cleaned


def metadata(matcher: Matcher, pairs: dict[str, str]) -> dict[str, str]:
    """A pair whose key holds a term is removed."""
    return {
        key: field(matcher, value, limits.METADATA_VALUE_CHARS)
        for key, value in pairs.items()
        if not matcher.matches(key)
    }
