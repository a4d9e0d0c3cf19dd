from datetime import timedelta

import pytest

from tests.sandbox.helpers import ids
from tests.writers import ago


def test_a_memory_can_be_dated_just_before_its_head(sdk, box, store_id):
    box.quirks.updated_at_early = True
    memory = sdk.memory_stores.memories.create(store_id, path="/a.md", content="")
    (head,) = sdk.memory_stores.memory_versions.list(store_id)
    assert head.created_at - memory.updated_at == timedelta(microseconds=40)


@pytest.mark.parametrize(("expires", "kept"), [(False, ["new", "old"]), (True, ["new"])])
def test_replacing_an_old_memory_can_make_its_text_expire(sdk, box, w, store_id, expires, kept):
    box.quirks.expire_on_update = expires
    memory = w.create_memory(store_id, "/a.md", "old", at=ago(days=31))
    sdk.memory_stores.memories.update(memory["id"], memory_store_id=store_id, content="new")
    assert [version["content"] for version in w.versions(store_id)] == kept


def test_a_listing_can_skip_a_memory_that_is_renamed_while_it_runs(sdk, box, w, store_id):
    box.quirks.listing_skips_renamed = True
    first, renamed, edited = sorted(ids(w.create_memory(store_id, f"/{name}", "") for name in "abc"))
    listing = sdk.memory_stores.memories.list(store_id, limit=1)
    w.update_memory(store_id, renamed, path="/elsewhere")
    w.update_memory(store_id, edited, content="edited")
    assert ids(listing) == [first, edited]
    assert ids(sdk.memory_stores.memories.list(store_id, limit=1)) == [first, renamed, edited]
