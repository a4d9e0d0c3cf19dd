"""A store of 10,000 notes that link to each other."""

from tests.bench.lab import at_most

# With the index, they fill a store.
NOTES = 9_999
OLD = 20


def measure(labs):
    lab = labs.new()
    with lab.workspace.bulk():
        store = lab.workspace.create_store("Notes")["id"]
        made = [lab.workspace.create_memory(store, _path(n), _note(lab, n)) for n in range(NOTES)]
        index = "".join(f"- [Note {n}](n/note-{n}.md)\n" for n in range(200))
        lab.workspace.create_memory(store, "/MEMORY.md", index)
    memory = f"/stores/{store}/memories/{made[5]['id']}"
    with lab.synced().serving() as site:
        parts = {
            "What links to a memory": f"{memory}/links/",
            "Health's broken links": f"/stores/{store}/health/links/",
            "Health's memories missing from the index": f"/stores/{store}/health/unlisted/",
        }
        for name, url in parts.items():
            yield at_most(f"{name}, p95", site.p95_ms(lambda _, url=url: site.get(url, htmx=True)), 100, "ms")
        for name, url in {"A note with links": f"{memory}/", "Its Delete page": f"{memory}/delete/"}.items():
            yield at_most(f"{name}, with one API call of 100 ms, p95", site.p95_ms(url), 200, "ms")
        plan = site.post(f"/stores/{store}/prune/", action="prune", folder="/old").url
        took = site.p95_ms(lambda _: site.get(f"{plan}links/", htmx=True))
        yield at_most(f"Links that pruning {OLD} notes would break, with one API call, p95", took, 200, "ms")


def _path(number):
    folder = "old" if number >= NOTES - OLD else "n"
    return f"/{folder}/note-{number}.md"


def _note(lab, number):
    """Two links each, and one in a hundred has a broken one."""
    links = f"See [[note-{(number + 1) % NOTES}]] and [this](note-{number * 7 % NOTES}.md).\n"
    if number % 100 == 0:
        links += "[[gone]]\n"
    return f"---\nname: note-{number}\n---\n{''.join(lab.prose.lines())}{links}"
