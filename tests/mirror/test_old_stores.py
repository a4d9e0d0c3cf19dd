"""A first sync takes the heads from the history only as far back as the API is seen to keep versions."""

import json

import pytest

from console.models import Memory
from tests.mirror.comparing import assert_mirrors
from tests.support import command, contents, synced
from tests.writers import Writer, ago

NAME = "Ann Leroux"


def old_stores(workspace, count):
    """Oldest first. Each has a memory that was never written again, and one that is new."""
    found = []
    with workspace.bulk():
        for days in range(100 + count, 100, -1):
            found.append(workspace.create_store("A customer", at=ago(days=days))["id"])
            workspace.create_memory(found[-1], "/old.md", "untouched", at=ago(days=days, minutes=-1))
            workspace.create_memory(found[-1], "/new.md", "recent", at=ago(days=1))
    return found


def test_old_stores_take_about_one_call_each(sandbox, workspace):
    old_stores(workspace, 100)
    workspace.expire_old()
    synced()
    assert_mirrors(workspace)
    # The oldest store's heads are listed, and those of any that are read at the same time.
    assert 1 <= sum(call.path.endswith("/memories") for call in sandbox.calls) <= 20


@pytest.mark.parametrize("reconciled", [False, True])
def test_a_memory_with_no_version_left_is_copied(sandbox, workspace, reconciled):
    sandbox.quirks.heads_expire = True
    stores = old_stores(workspace, 3)
    assert workspace.expire_old() == 3
    synced()
    synced(full=reconciled)
    copied = Memory.objects.filter(path="/old.md", deleted_at=None)
    assert dict(copied.values_list("store_id", "head__text__content")) == dict.fromkeys(stores, "untouched")


def test_an_erasure_reaches_a_memory_with_no_version_left(sandbox, workspace):
    sandbox.quirks.heads_expire = True
    # With fewer, the final check would list the heads of every store.
    store = old_stores(workspace, 30)[15]
    Writer(workspace, store, None).put("/call.md", f"Call {NAME}", at=ago(days=90))
    workspace.expire_old()
    ran = command("erase", "--reference", "PRIV-1", "--apply", "--json", stdin=NAME)
    assert contents(workspace, store)["/call.md"] == "Call [erased]"
    assert json.loads(ran.out)["status"] == "complete"
