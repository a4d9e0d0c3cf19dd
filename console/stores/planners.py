"""Planners for stores."""

import unicodedata

from console.api import limits
from console.models import Step, Store
from console.plans.actions.base import ARCHIVED
from console.plans.draft import Draft, Invalid

Fields = dict[str, object]


def create(*, name: str, description: str, metadata: dict[str, str]) -> Draft:
    _check(name, description, metadata)
    payload = {"name": name, "description": description, "metadata": metadata}
    return Draft("create_store", [Step(action=Step.Action.CREATE_STORE, payload=payload)])


def update(store: Store, *, name: str, description: str, metadata: dict[str, str]) -> Draft:
    if store.archived_at:
        raise Invalid(ARCHIVED)
    _check(name, description, metadata)
    payload = changes(store, name=name, description=description, metadata=metadata)
    steps = [Step(action=Step.Action.UPDATE_STORE, store_id=store.id, payload=payload)] if payload else []
    return Draft("update_store", steps, store.id)


def changes(store: Store, *, name: str, description: str, metadata: dict[str, str]) -> Fields:
    """Only what differs, as stores have no precondition to protect someone else's change."""
    found: Fields = {
        k: v for k, v in (("name", name), ("description", description)) if v != getattr(store, k)
    }
    keys = store.metadata | metadata
    if pairs := {key: metadata.get(key) for key in keys if metadata.get(key) != store.metadata.get(key)}:
        found["metadata"] = pairs
    return found


def archive(store: Store) -> Draft:
    return Draft("archive_store", [Step(action=Step.Action.ARCHIVE_STORE, store_id=store.id)], store.id)


def delete(store: Store, *, typed_name: str) -> Draft:
    if _as_read(typed_name) != _as_read(store.name):
        raise Invalid("That is not this store's name, so nothing was deleted.")
    return Draft("delete_store", [Step(action=Step.Action.DELETE_STORE, store_id=store.id)], store.id)


def _as_read(name: str) -> list[str]:
    visible = "".join(char for char in name if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFC", visible).split()


def _check(name: str, description: str, metadata: dict[str, str]) -> None:
    if not name:
        raise Invalid("Give the store a name.")
    if any(unicodedata.category(char) == "Cc" for char in name):
        raise Invalid("A name cannot hold a tab, a line break or another control character.")
    if "" in metadata:
        raise Invalid("Each metadata value needs a key.")
    if len(metadata) > limits.METADATA_PAIRS:
        raise Invalid(f"A store takes at most {limits.METADATA_PAIRS} metadata pairs.")
    for what, texts, limit in (
        ("The name", [name], limits.STORE_NAME_CHARS),
        ("The description", [description], limits.STORE_DESCRIPTION_CHARS),
        ("A metadata key", metadata, limits.METADATA_KEY_CHARS),
        ("A metadata value", metadata.values(), limits.METADATA_VALUE_CHARS),
    ):
        if (length := max(map(len, texts), default=0)) > limit:
            raise Invalid(f"{what} is {length:,} characters long, and the limit is {limit:,}.")
