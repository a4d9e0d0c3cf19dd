"""Planners for stores."""

import unicodedata
from dataclasses import asdict

from console.api import limits
from console.models import Step, Store
from console.plans.actions.base import ARCHIVED
from console.plans.draft import Draft, Invalid
from console.stores.details import Details

Fields = dict[str, object]


def create(details: Details) -> Draft:
    _check(details)
    return Draft("create_store", [Step(action=Step.Action.CREATE_STORE, payload=asdict(details))])


def update(store: Store, details: Details) -> Draft:
    """Has no step if nothing changed."""
    if store.archived_at:
        raise Invalid(ARCHIVED)
    _check(details)
    payload = changes(store, **asdict(details))
    if not payload:
        return Draft("update_store", [], store.id)
    step = Step(action=Step.Action.UPDATE_STORE, store_id=store.id, payload=payload)
    return Draft("update_store", [step], store.id)


def changes(store: Store, *, name: str, description: str, metadata: dict[str, str]) -> Fields:
    """Only what differs, as stores have no precondition to protect someone else's change."""
    found: Fields = {}
    if name != store.name:
        found["name"] = name
    if description != store.description:
        found["description"] = description
    keys = store.metadata | metadata
    pairs = {key: metadata.get(key) for key in keys if metadata.get(key) != store.metadata.get(key)}
    if pairs:
        found["metadata"] = pairs
    return found


def archive(store: Store) -> Draft:
    return Draft("archive_store", [Step(action=Step.Action.ARCHIVE_STORE, store_id=store.id)], store.id)


def delete(store: Store, *, typed_name: str) -> Draft:
    if _as_read(typed_name) != _as_read(store.name):
        raise Invalid("That is not this store's name, so nothing was deleted.")
    return Draft("delete_store", [Step(action=Step.Action.DELETE_STORE, store_id=store.id)], store.id)


def _as_read(name: str) -> list[str]:
    """The words that a person sees in a name, and so would type."""
    visible = "".join(char for char in name if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFC", visible).split()


def _check(details: Details) -> None:
    name = details.name
    metadata = details.metadata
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
        ("The description", [details.description], limits.STORE_DESCRIPTION_CHARS),
        ("A metadata key", metadata, limits.METADATA_KEY_CHARS),
        ("A metadata value", metadata.values(), limits.METADATA_VALUE_CHARS),
    ):
        length = max(map(len, texts), default=0)
        if length > limit:
            raise Invalid(f"{what} is {length:,} characters long, and the limit is {limit:,}.")
