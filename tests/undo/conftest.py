import pytest

from tests.support import command, contents
from tests.writers import Writer


@pytest.fixture
def undo(workspace, store, session):
    """Applies the undo, checks its exit code and the reason for holding back, and gives the store."""

    def run(held=""):
        ran = command("undo_session", session, "--apply")
        assert ran.code == bool(held), ran
        assert held in ran.out, ran
        return contents(workspace, store)

    return run


@pytest.fixture
def colleague(workspace, store):
    """Writes as another session."""
    return Writer(workspace, store, workspace.create_session("Ticket 2", [store])["id"])
