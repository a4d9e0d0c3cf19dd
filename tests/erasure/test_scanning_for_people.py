"""However the local copy is scanned, a search for people gets every version that holds its keys."""

import random

import pytest

from console.erasure.person import workspace as local
from console.mirror import prefilter
from console.models import Version
from console.text.people import Sieve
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
    monkeypatch.setattr(local, "_PAGE", page)
    if in_halves:
        # Ids carry on from earlier tests, so the middle is set here.
        middle = sorted(Version.objects.values_list("text_id", flat=True))[15]
        halves = prefilter.halves
        monkeypatch.setattr(prefilter, "_WORTH_HALVING", -1)
        monkeypatch.setattr(prefilter, "halves", lambda first, last: halves(middle, middle))

    found = [version.path for version in local.LocalWorkspace().search(Sieve(keys))]

    forms = {path: text.lower().replace(" ", "").replace(".", "") for path, text in texts.items()}
    holding = [path for path, form in forms.items() if any(all(word in form for word in key) for key in keys)]
    assert 2 < len(holding) < len(texts)
    assert sorted(found) == sorted(holding)
