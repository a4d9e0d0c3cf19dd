"""What someone would write on the official SDK, to compare with."""

import time

import anthropic


def timed(script, url, *args):
    """Runs one of these scripts against a sandbox. Returns its result, and its seconds."""
    sdk = anthropic.Anthropic(base_url=url, api_key="made-up-key", max_retries=0)
    began = time.perf_counter()
    result = script(sdk, *args)
    return result, time.perf_counter() - began


def read_everything(sdk):
    stores = sdk.beta.memory_stores
    for store in stores.list(limit=100, include_archived=True):
        yield from stores.memory_versions.list(store.id, view="full", limit=20)


def count_versions(sdk):
    return sum(1 for _ in read_everything(sdk))


def create(sdk, store_id, files):
    for name, text in files.items():
        sdk.beta.memory_stores.memories.create(store_id, path=f"/{name}", content=text)


def erase(sdk, term):
    """Scans, cleans heads, redacts, and scans again. Returns how many versions it redacted."""
    stores = sdk.beta.memory_stores
    found = [version for version in read_everything(sdk) if term in (version.content or "")]
    for store_id, memory_id in {(version.memory_store_id, version.memory_id) for version in found}:
        head = stores.memories.retrieve(memory_id, memory_store_id=store_id)
        if term in head.content:
            precondition = {"type": "content_sha256", "content_sha256": head.content_sha256}
            clean = head.content.replace(term, "[erased]")
            stores.memories.update(
                memory_id, memory_store_id=store_id, content=clean, precondition=precondition
            )
    for version in found:
        stores.memory_versions.redact(version.id, memory_store_id=version.memory_store_id)
    assert not any(term in (version.content or "") for version in read_everything(sdk))
    return len(found)
