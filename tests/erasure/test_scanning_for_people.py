"""However the local copy is scanned, a search for people gets every version that holds its keys."""

import random

import pytest

from console.erasure.person import scanning
from console.erasure.person.workspace import LocalWorkspace
from console.mirror import prefilter
from console.models import Version
from console.text.people import Sieve, places
from tests.support import synced

TITLED = [(f"{title}nneka",) for title in ("mr", "mrs", "ms", "dr", "prof", "frau")]
WORDS = ["Ms Nneka", "Prof. Nneka", "Nneka", "Annika", "Obi", "Ada", "tea", "kettle", "lamp", "refund"]


@pytest.mark.parametrize("page", [2, 2000])
@pytest.mark.parametrize("in_halves", [False, True])
@pytest.mark.parametrize(
    "keys",
    [
        [("kettle",)],
        [*TITLED, ("ada", "obi")],
        [*TITLED, ("obi", "nneka")],
        [*TITLED, *((f"absent{number}",) for number in range(12))],
    ],
)
def test_every_method_finds_the_same(workspace, store, monkeypatch, keys, in_halves, page):
    rng = random.Random(1)
    texts = {f"/{number}.md": " ".join([*rng.sample(WORDS, 3), str(number)]) for number in range(30)}
    with workspace.bulk():
        for path, text in texts.items():
            workspace.create_memory(store, path, text)
    synced()
    monkeypatch.setattr(scanning, "_PAGE", page)
    if in_halves:
        # Ids carry on from earlier tests, so the middle is set here.
        middle = sorted(Version.objects.values_list("text_id", flat=True))[15]
        halves = prefilter.halves
        monkeypatch.setattr(prefilter, "_WORTH_HALVING", -1)
        monkeypatch.setattr(prefilter, "halves", lambda first, last: halves(middle, middle))

    found = [version.path for version in LocalWorkspace().search(Sieve(keys))]

    forms = {path: text.lower().replace(" ", "").replace(".", "") for path, text in texts.items()}
    holding = [path for path, form in forms.items() if any(all(word in form for word in key) for key in keys)]
    assert 2 < len(holding) < len(texts)
    assert sorted(found) == sorted(holding)


def previewed(sieve):
    return {version.content for version in LocalWorkspace(for_preview=True).search(sieve)}


def test_a_repeated_preview_scans_only_new_texts_and_misses_no_change(workspace, store, monkeypatch):
    first = workspace.create_memory(store, "/a.md", "Nneka rang")
    workspace.create_memory(store, "/b.md", "Nneka wrote")
    workspace.create_memory(store, "/c.md", "Tea")
    synced()
    assert previewed(Sieve([("nneka",)])) == {"Nneka rang", "Nneka wrote"}
    workspace.update_memory(store, first["id"], content="Nneka called")
    workspace.redact(store, first["memory_version_id"])
    workspace.create_memory(store, "/nneka.md", "Tea")
    synced()
    scanned = []
    first_page = scanning._first_page

    def noting(texts):
        page = first_page(texts)
        scanned.extend(form.split()[0] for _, form in page)
        return page

    monkeypatch.setattr(scanning, "_first_page", noting)

    assert previewed(Sieve([("nneka",)])) == {"Nneka called", "Nneka wrote", "Tea"}
    assert sorted(scanned) == ["nnekacalled", "nnekamd"]


def test_a_sample_is_not_taken_for_all_that_holds_a_key(workspace, store, monkeypatch):
    texts = {f"Kettle {number}" for number in range(5)}
    for text in texts:
        workspace.create_memory(store, f"/{text[-1]}.md", text)
    synced()
    monkeypatch.setattr(places, "SAMPLE", 2)

    assert len(previewed(Sieve([], sampled=[("kettle",)]))) == 2
    assert previewed(Sieve([("kettle",)])) == texts
