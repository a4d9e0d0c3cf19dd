import pytest

from tests.erasure.roeder import plant
from tests.erasure.sharing import table


@pytest.fixture
def calls(workspace, store):
    """A memory with three people who ask to be erased, and two who do not."""
    return workspace.create_memory(store, "/calls.md", table(0, 1, 2, 3, 4))


@pytest.fixture
def stores(workspace):
    """The stores in which Tobias Röder turns up."""
    return plant(workspace)
