"""A hold keeps what a store was called and described as."""

import io
import json
import zipfile

import pytest

from console.mirror import scrub
from console.models import EarlierDetails
from tests.erasure.people import NAME, erase
from tests.holds.helpers import hold, release
from tests.support import files_holding, synced, text_of


@pytest.fixture
def held(workspace, store):
    workspace.update_store(store, description=f"About {NAME}", metadata={"tier": "gold"})
    synced()
    placed = hold(store)
    workspace.update_store(store, name="Renamed", description="Nothing", metadata={"tier": None})
    synced()
    return placed


def test_the_export_has_them(compliance, held):
    response = compliance.post(f"{held.get_absolute_url()}export/")
    archive = zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    [earlier] = json.loads(archive.read("hold.json"))["earlier_details"]
    assert earlier["name"] == "Support desk"
    assert earlier["description"] == f"About {NAME}"
    assert earlier["metadata"] == {"tier": "gold"}


def test_they_go_with_the_last_hold(compliance, store, held):
    second = hold(store, reference="LIT-8")
    release(held)
    assert "before 1 change" in text_of(compliance.get(f"{second.get_absolute_url()}release/"))
    release(second)
    assert scrub.run()
    assert files_holding(NAME) == []


def test_they_go_with_the_store(workspace, store, held):
    workspace.create_store("Stays")
    synced()
    workspace.delete_store(store)
    synced()
    assert not EarlierDetails.objects.exists()


def test_an_erasure_says_that_they_are_retained(store, held):
    [item] = erase()["remaining"]
    assert (item["store_id"], item["holds"]) == (store, ["LIT-7"])
    release(held)
    assert erase()["status"] == "complete"
    assert files_holding(NAME) == []
