"""Whether a rule covers a store and a path. `*` stands for anything, and case does not count."""

import unicodedata
from fnmatch import fnmatchcase

from console.models import Rule, Store


def covers_store(rule: Rule, store: Store | None) -> bool:
    if not rule.store_name and not rule.store_metadata:
        return True
    if store is None:
        return False
    if rule.store_name and not _fits(store.name, rule.store_name):
        return False
    return not rule.store_metadata or _has_metadata(store, rule.store_metadata)


def covers_path(rule: Rule, path: str | None) -> bool:
    """A folder covers everything below it."""
    if not rule.path:
        return True
    return path is not None and (_fits(path, rule.path) or _fits(path, f"{rule.path.rstrip('/')}/*"))


def _has_metadata(store: Store, condition: str) -> bool:
    wanted_key, has_value, wanted_value = condition.partition("=")
    return any(
        _fits(key, wanted_key) and (not has_value or _fits(value, wanted_value)) for key, value in store.pairs
    )


def _fits(text: str, wanted: str) -> bool:
    only_stars = _folded(wanted).replace("[", "[[]").replace("?", "[?]")
    return fnmatchcase(_folded(text), only_stars)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()
