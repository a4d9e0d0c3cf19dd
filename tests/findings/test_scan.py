import json

from console.sandbox import Fault
from tests.support import command, write_versions


def test_scan_prints_character_offsets_for_every_version_and_path_and_no_value(workspace, store):
    memory, ids = write_versions(workspace, store, "/a.md", "😀 é ana@example.org", "Nobody")
    named = workspace.create_memory(store, "/to/bo@example.org", "")
    ran = command("scan", "--json")
    common = {"store_id": store, "kind": "email", "start": 4}
    old = {"memory_id": memory["id"], "version_id": ids[0], "current": False}
    current = {"memory_id": named["id"], "version_id": named["memory_version_id"], "current": True}
    assert sorted(map(json.loads, ran.out.splitlines()), key=lambda row: row["field"]) == [
        common | old | {"field": "content", "end": 19},
        common | current | {"field": "path", "end": 18},
    ]
    plain = command("scan")
    assert (ran.code, plain.code) == (0, 0) and "Found: 2 email" in plain.err
    assert "email  content 4-19  (old version)" in plain.out and "example" not in plain.out + plain.err


def test_scan_keeps_to_its_stores(workspace, store):
    other = workspace.create_store("Sales")["id"]
    for store_id in (store, other):
        workspace.create_memory(store_id, "/a.md", "ana@example.org")
    assert len(command("scan").out.splitlines()) == 2
    assert [line.split()[0] for line in command("scan", "--store", other).out.splitlines()] == [other]


def test_a_store_that_cannot_be_read_makes_the_scan_incomplete(sandbox, store):
    sandbox.faults.append(Fault(path=f"{store}/memor", status=500, times=None))
    ran = command("scan", "--json")
    assert ran.code == 1 and f"Incomplete: {store}" in ran.err
