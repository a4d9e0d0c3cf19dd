"""What a choice makes of a memory's text or a store's own details."""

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
    """A metadata pair whose key holds a term is removed."""

    def clean(text: str, limit: int) -> str:
        cleaned = matching.erase(matcher, text, sys.maxsize)
        if len(cleaned) > limit:
            return matching.erase(matcher, text, 0)
        return cleaned

    return stores.changes(
        store,
        name=clean(store.name, limits.STORE_NAME_CHARS),
        description=clean(store.description, limits.STORE_DESCRIPTION_CHARS),
        metadata={
            key: clean(value, limits.METADATA_VALUE_CHARS)
            for key, value in store.metadata.items()
            if not matcher.matches(key)
        },
    )
