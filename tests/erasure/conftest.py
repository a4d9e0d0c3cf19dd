import pytest

from tests.erasure.sharing import table


@pytest.fixture
def calls(workspace, store):
    """A memory with three people who ask to be erased, and two who do not."""
    return workspace.create_memory(store, "/calls.md", table(0, 1, 2, 3, 4))
