"""What a choice makes of a text, a path or a store's own fields."""

import sys
from pathlib import PurePosixPath

from django.db.models import Q

from console.api import limits, paths
from console.mirror import tree
from console.models import Match, Memory, Store, Version
from console.stores import services as stores
from console.text.matching import Matcher, drop_lines, erase
from console.text.merge import merge


def content(matcher: Matcher, match: Match, head: Version) -> str:
    text = head.content or ""
    if match.choice == Match.Choice.DROP:
        return drop_lines(matcher, text)
    if match.choice == Match.Choice.EDIT and match.content is not None:
        base = Version.objects.filter(id=match.head_id).first()
        # Where an agent's later write clashes with the edit, the write is kept and only the terms go.
        merged = merge(base.content, match.content, text) if base and base.content is not None else None
        if merged is not None and len(merged.encode(errors="replace")) <= limits.CONTENT_BYTES:
            text = merged
    return erase(matcher, text, limits.CONTENT_BYTES)


def path(matcher: Matcher, memory: Memory, *, refused: int = 0) -> str:
    """A free, valid path without the terms. `refused` is how many suggestions the API turned down."""
    plain = PurePosixPath(erase(matcher, memory.path or "", limits.PATH_BYTES))
    last_resort = f"/{memory.id}"
    options = [str(plain), f"{plain.parent}/{plain.stem}-{memory.id[-6:]}{plain.suffix}".replace("//", "/")]
    for option in options[refused:]:
        if not paths.problem(option) and not matcher.matches(option) and _is_free(memory, option):
            return option
    return last_resort


def _is_free(memory: Memory, wanted: str) -> bool:
    in_the_way = Q(path__in=[wanted, *paths.ancestors(wanted)])
    others = (tree.live(memory.store_id).filter(in_the_way), tree.under(memory.store_id, wanted))
    return not any(found.exclude(id=memory.id).exists() for found in others)


def store_changes(matcher: Matcher, store: Store) -> stores.Fields:
    """A metadata pair whose key holds a term is removed."""

    def clean(text: str, limit: int) -> str:
        cleaned = erase(matcher, text, sys.maxsize)
        return cleaned if len(cleaned) <= limit else erase(matcher, text, 0)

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
