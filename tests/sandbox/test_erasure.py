"""What was removed is in no byte of the sandbox's files, as soon as the call returns."""

import re
from random import Random

from tests.sandbox.helpers import raw_bytes


def test_a_redacted_text_and_path_leave_the_files(sdk, box, w, store_id):
    old = w.create_memory(store_id, "/private-folder/private-name.md", "private text " * 5000)
    w.update_memory(store_id, old["id"], "clean", "/clean.md")
    assert b"private-name" in raw_bytes(box)
    sdk.memory_stores.memory_versions.redact(old["memory_version_id"], memory_store_id=store_id)
    assert b"private" not in raw_bytes(box)


def test_a_stores_old_details_leave_the_files(sdk, box):
    store = sdk.memory_stores.create(name="private", description="private", metadata={"private": "private"})
    assert b"private" in raw_bytes(box)
    sdk.memory_stores.update(store.id, name="Clean", description="", metadata={"private": None})
    assert b"private" not in raw_bytes(box)


def test_a_deleted_store_leaves_the_files(sdk, box, w):
    store_id = w.create_store("private")["id"]
    w.create_memory(store_id, "/private/private.md", "private")
    sdk.memory_stores.delete(store_id)
    assert b"private" not in raw_bytes(box)


def test_after_thousands_of_mixed_writes_the_files_hold_exactly_what_the_api_does(box, w, store_id):
    chance, live = Random(7), []
    with w.bulk():
        for number in range(4000):
            path, text = f"/<{number}>/<{number}>", f"<{number}>" * chance.choice([1, 5, 40, 900])
            if len(live) < 50 or chance.random() < 0.3:
                live.append(w.create_memory(store_id, path, text))
                continue
            old = live.pop(chance.randrange(len(live)))
            live.append(w.update_memory(store_id, old["id"], text, path))
            if chance.random() < 0.7:
                w.redact(store_id, old["memory_version_id"])
            elif chance.random() < 0.5:
                w.expire([old["memory_version_id"]])
    kept = {version["path"].split("/")[1].encode() for version in w.versions(store_id) if version["path"]}
    four_digits = re.compile(rb"<\d{4}>")
    assert set(four_digits.findall(raw_bytes(box))) == set(filter(four_digits.match, kept))
