"""What a choice makes of a memory's text, or of a store's or a session's details."""

import sys

from console.api import limits
from console.models import Match, Store, Version
from console.stores import services as stores
from console.text import matching, structure
from console.text.matching import Matcher
from console.text.merge import merge


def content(matcher: Matcher, match: Match, head: Version) -> str:
    text = head.content or ""
    path = head.path or ""
    if match.choice == Match.Choice.DROP:
        return structure.drop_lines(matcher, text, path=path)
    if match.choice == Match.Choice.EDIT:
        text = _with_hand_edit(match, text)
    return structure.erase(matcher, text, limits.CONTENT_BYTES, path=path)


def _with_hand_edit(match: Match, text: str) -> str:
    """Where an agent's later write clashes with the edit, the write is kept and only the terms go."""
    base = Version.objects.filter(id=match.head_id).first()
    if match.content is None or base is None or base.content is None:
        return text
    merged = merge(base.content, match.content, text)
    if merged is None or len(merged.encode(errors="replace")) > limits.CONTENT_BYTES:
        return text
    return merged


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
