"""Contents and paths, stored once each with their search forms."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

from console.db.transactions import upsert
from console.models import ContentIndex, PathIndex, Text, Version
from console.models.fields import to_bytes
from console.text.matching import search_form_and_symbols
from console.thread_pool import batches

Key = TypeVar("Key")

# Python can hold a text in four times its size, and work on it needs copies.
_BATCH_BYTES = 1_500_000


def first_that_fit(sizes: Iterable[tuple[Key, int | None]]) -> list[Key]:
    """The keys of as many texts as are safe to load together, and always of one."""
    keys = []
    total = 0
    for key, size in sizes:
        keys.append(key)
        total += size or 0
        if total >= _BATCH_BYTES:
            break
    return keys


def sha256(content: str) -> str:
    return hashlib.sha256(to_bytes(content)).hexdigest()


def path_key(path: str) -> str:
    return f"path:{sha256(path)}"


def keep(contents: dict[str, str | None], paths: Iterable[str]) -> dict[str, int]:
    """The ids of these texts, by hash or path key. A content of None is only looked up."""
    by_path_key = {path_key(path): path for path in paths}
    wanted = contents | by_path_key
    ids = _ids(wanted)
    new = {key: text for key, text in wanted.items() if text is not None and key not in ids}
    if new:
        rows = [
            {"key": key, "is_path": key in by_path_key, "content": to_bytes(text)}
            for key, text in new.items()
        ]
        upsert(Text, rows)
        ids |= _ids(new)
        forms = {key: _index_row(ids[key], text) for key, text in new.items()}
        upsert(ContentIndex, [form for key, form in forms.items() if key not in by_path_key])
        upsert(PathIndex, [form for key, form in forms.items() if key in by_path_key])
    return ids


def _index_row(text_id: int, text: str) -> dict[str, object]:
    form, symbols = search_form_and_symbols(text)
    return {"text_id": text_id, "form": form, "symbols": to_bytes(symbols)}


def _ids(keys: Iterable[str]) -> dict[str, int]:
    return dict(Text.objects.filter(key__in=list(keys)).values_list("key", "id"))


def drop_unused(text_ids: Iterable[int | None]) -> None:
    """Deletes those of the texts that no version refers to, and every row derived from them."""
    for batch in batches({text_id for text_id in text_ids if text_id}):
        unused = set(batch)
        for column in ("text_id", "path_text_id"):
            unused -= set(Version.objects.filter(**{f"{column}__in": batch}).values_list(column, flat=True))
        for link in Text._meta.related_objects:
            if link.related_model is not Version:
                link.related_model._default_manager.filter(**{f"{link.field.name}__in": unused}).delete()
        Text.objects.filter(id__in=unused).delete()
