import pytest

from console.mirror import candidates, prefilter


@pytest.fixture(params=["rare", "rare among heads", "rare in halves", "common"])
def either_way(request, monkeypatch):
    """Search has several methods, by how common a term is and how long the history, which must agree."""
    monkeypatch.setattr(candidates, "_RARE", 1 if request.param == "common" else 1500)
    monkeypatch.setattr(candidates, "_TEXTS_PER_HEAD", 1e-6 if request.param == "rare among heads" else 1e6)
    monkeypatch.setattr(prefilter, "_WORTH_HALVING", 0 if request.param == "rare in halves" else 1e6)
