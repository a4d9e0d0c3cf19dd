"""What a preview of text shows for each match: its choices, and the effect of the one chosen."""

from typing import Any

from console.erasure import replanning
from console.erasure.terms import matches, sessions, summaries
from console.erasure.terms.subject import Terms
from console.mirror import old_paths
from console.models import Erasure, Match, Memory, Store, Version
from console.text.fingerprints import texts_of
from console.web import diffs, quotes

Choice = Match.Choice

_LABELS = {
    Choice.DROP: "Drop the lines",
    Choice.EDIT: "Edit by hand",
    Choice.LEAVE: "Leave it, and say so on the receipt",
    Choice.OTHER: "This is someone else",
}


def cards_for(case: Erasure, shown: list[Match]) -> list[dict[str, Any]]:
    terms = Terms(case)
    matcher = terms.matcher()
    stores = Store.objects.in_bulk({match.store_id for match in shown})
    memories = Memory.objects.select_related("head__text").in_bulk([match.memory_id for match in shown])
    old_paths.check_memories(list(memories.values()))
    redactions = summaries.redactions(shown)
    previewed_sessions = sessions.previewed(case)
    cards = []
    for match in shown:
        store = stores.get(match.store_id)
        memory = memories.get(match.memory_id)
        options = matches.options(match)
        offered = [choice for choice in options if choice != Choice.EDIT or match.content is not None]
        card: dict[str, Any] = {
            "match": match,
            "store": store,
            "memory": memory,
            "required": matches.needs_decision(match),
            "options": [(choice.value, _label(match, choice)) for choice in offered],
            "editable": Choice.EDIT in options,
            "redactions": redactions[match.id],
            "example": _example(match),
        }
        if memory and memory.head and match.in_head and not memory.deleted_at:
            card |= _effect(terms, match, memory.head)
        elif store and match.is_store:
            texts = filter(matcher.matches, store.texts)
            card["details"] = [quotes.highlighted(matcher, text) for text in texts]
        elif session := previewed_sessions.get(match.session_id):
            texts = filter(matcher.matches, texts_of(session))
            card["details"] = [quotes.highlighted(matcher, text) for text in texts]
        cards.append(card)
    return cards


def _label(match: Match, choice: Choice) -> str:
    if choice == Choice.DELETE:
        if match.is_store:
            return "Delete the store"
        if not match.named:
            return "Delete the memory"
        return "Redact every version" if match.deleted else "Delete it and redact every version"
    if choice == Choice.REPLACE:
        if not match.in_head:
            return "Redact the matching versions"
        return "Rename it and replace the text" if match.named else "Replace the text"
    return _LABELS[choice]


def _example(match: Match) -> str:
    """The id of a version to quote. The last version of a deleted memory has no text."""
    ids = match.version_ids
    if match.deleted and len(ids) > 1:
        return str(ids[-2])
    return str(ids[-1]) if ids else ""


def _effect(terms: Terms, match: Match, head: Version) -> dict[str, Any]:
    if match.choice not in (Choice.REPLACE, Choice.DROP, Choice.EDIT):
        return {"quote": quotes.quote(terms.matcher(), head)}
    clean = terms.clean_head(match, head)
    before = head.content or ""
    after = before if clean.content is None else clean.content
    effect: dict[str, Any] = {"diff": diffs.diff(before, after, context=1, folds=False)}
    if clean.path is not None:
        effect["new_path"] = replanning.free_path(terms, head, clean.path)
    return effect
