"""What an erasure's preview shows for each match: its choices, and the effect of the one chosen."""

from typing import Any

from console.erasure import cleaning, matches, summaries
from console.erasure.replanning import matcher_for
from console.models import Erasure, Match, Memory, Store, Version
from console.web import diffs, quotes

Choice = Match.Choice


def _label(match: Match, choice: Choice) -> str:
    if choice == Choice.DELETE:
        if not match.memory_id:
            return "Delete the store"
        if match.named:
            return "Redact every version" if match.deleted else "Delete it and redact every version"
        return "Delete the memory"
    if choice == Choice.REPLACE:
        if not match.in_head:
            return "Redact the matching versions"
        return "Rename it and replace the text" if match.named else "Replace the text"
    return {
        Choice.DROP: "Drop the lines",
        Choice.EDIT: "Edit by hand",
        Choice.LEAVE: "Leave it, and say so on the receipt",
        Choice.OTHER: "This is someone else",
    }[choice]


def cards_for(case: Erasure, shown: list[Match]) -> list[dict[str, Any]]:
    matcher = matcher_for(case)
    stores = Store.objects.in_bulk({match.store_id for match in shown})
    memories = Memory.objects.select_related("head__text").in_bulk([match.memory_id for match in shown])
    redactions, cards = summaries.redactions(shown), []
    for match in shown:
        store, memory = stores.get(match.store_id), memories.get(match.memory_id)
        card: dict[str, Any] = {
            "match": match,
            "store": store,
            "memory": memory,
            "required": matches.needs_decision(match),
            "options": [
                (c.value, _label(match, c))
                for c in matches.options(match)
                if c != Choice.EDIT or match.content is not None
            ],
            "editable": Choice.EDIT in matches.options(match),
            "redactions": redactions[match.id],
            # The last version of a deleted memory has no text to quote.
            "example": (match.version_ids[-2 if match.deleted else -1 :] or [""])[0],
        }
        if memory and memory.head and match.in_head and not memory.deleted_at:
            card |= _effect(case, match, memory, memory.head)
        elif store and not match.memory_id:
            card["details"] = [
                quotes.highlighted(matcher, text) for text in store.texts if matcher.matches(text)
            ]
        cards.append(card)
    return cards


def _effect(case: Erasure, match: Match, memory: Memory, head: Version) -> dict[str, Any]:
    matcher = matcher_for(case)
    if match.choice not in (Choice.REPLACE, Choice.DROP, Choice.EDIT):
        return {"quote": quotes.quote(matcher, head)}
    diff = diffs.diff(head.content or "", cleaning.content(matcher, match, head), context=0, folds=False)
    return {"diff": diff, "new_path": cleaning.path(matcher, memory) if match.named else None}
