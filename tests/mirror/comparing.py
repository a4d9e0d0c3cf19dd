from console.models import ContentIndex, Memory, PathIndex, Store, Text, Version


def assert_mirrors(workspace):
    """The mirror holds what the server holds, and no other text."""
    stores = workspace.stores()
    assert {s.id: (s.name, bool(s.archived_at), s.memory_count) for s in Store.objects.all()} == {
        s["id"]: (s["name"], bool(s["archived_at"]), len(workspace.memories(s["id"]))) for s in stores
    }
    versions = [version for store in stores for version in workspace.versions(store["id"])]
    assert {
        v.id: (v.operation, v.path, v.content, bool(v.redacted_at))
        for v in Version.objects.select_related("text")
    } == {v["id"]: (v["operation"], v["path"], v["content"], bool(v["redacted_at"])) for v in versions}
    assert set(Memory.objects.filter(deleted_at=None).values_list("id", "path", "head_id")) == {
        (m["id"], m["path"], m["memory_version_id"]) for s in stores for m in workspace.memories(s["id"])
    }
    assert set(Memory.objects.values_list("id", flat=True)) == {version["memory_id"] for version in versions}
    held = {(v["memory_id"], v["path"]) for v in versions}
    assert set(Memory.objects.exclude(path=None).values_list("id", "path")) <= held
    texts = {
        (field == "path", v[field]) for v in versions for field in ("path", "content") if v[field] is not None
    }
    assert set(Text.objects.values_list("is_path", "content")) == texts
    assert ContentIndex.objects.count() + PathIndex.objects.count() == len(texts)
