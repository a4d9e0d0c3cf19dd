import pytest

from tests.undo.writers import Writer


@pytest.fixture
def session(workspace, store):
    return workspace.create_session("Ticket 1", [store], "Support agent")["id"]


@pytest.fixture
def agent(workspace, store, session):
    """Writes as the session."""
    return Writer(workspace, store, session)


@pytest.fixture
def other(workspace, store):
    return Writer(workspace, store, None)
