"""Gets an erasure's identifiers back from the places that hold them, so that nobody has to type them."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet

from console.db.transactions import write_transaction
from console.mirror import prefilter
from console.models import Erasure, Store, Version
from console.text.fingerprints import Index, Recalled
from console.thread_pool import batches, raise_if_stopped
from console.watch import keys, lifetime, lookout

_BATCH = 200


def recall(case: Erasure, versions: QuerySet[Version], *, also: Sequence[str] = ()) -> Recalled | None:
    """Reads these versions, those that set the watch off, the stores' details and the texts in `also`.

    None if the case has no active watch.
    """
    watch = lifetime.running().filter(erasure=case).first()
    if watch is None or lifetime.subject_of(watch, keys.current()) is None:
        return None
    with write_transaction():
        watch.refresh_from_db(fields=["sightings"])
        for sighting in watch.sightings:
            sighting["is_recalled"] = True
        watch.save(update_fields=["sightings"])
    sighted = {sighting["version_id"] for sighting in watch.sightings}
    return look_for(case, versions | Version.objects.filter(id__in=sighted), also=also)


def look_for(case: Erasure, versions: QuerySet[Version], *, also: Sequence[str] = ()) -> Recalled | None:
    """Like `recall`, but leaves aside what set the watch off, and changes nothing."""
    key = keys.current()
    watch = lifetime.running().filter(erasure=case).first()
    subject = lifetime.subject_of(watch, key) if watch else None
    if key is None or subject is None:
        return None
    index = Index(key, {case.id: subject}, thorough=True)
    found = index.open(also)[case.id]
    for texts in _texts(case.scope, versions):
        found |= index.open(texts)[case.id]
        raise_if_stopped()
    return subject.recall(found)


def recognises(case: Erasure, texts: Sequence[str]) -> bool:
    """Whether the case's watch has a fingerprint of something in the texts."""
    current = lookout.current()
    return current is not None and case.id in current.cases_with(texts)


def _texts(scope: list[str], versions: QuerySet[Version]) -> Iterator[list[str]]:
    stores = Store.objects.all()
    if scope:
        stores = stores.filter(id__in=scope)
        versions = versions.filter(store_id__in=scope)
    # A version is read quickest straight after the one that it changed.
    rows = versions.order_by("memory_id", "created_at").values_list("path_text_id", "text_id")
    text_ids = dict.fromkeys(key for keys in rows.iterator() for key in keys if key)
    for some in batches(stores, _BATCH):
        yield [text for store in some for text in store.texts]
    for ids in batches(text_ids, _BATCH):
        contents = prefilter.contents(ids)
        yield [contents[key] for key in ids if key in contents]
