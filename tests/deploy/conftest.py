import pytest
from django.db import connection

from console.mirror import purge
from tests import postgres, processes
from tests.support import files_holding, synced, write_versions

SECRET = "Zanzibar Quince-7741"


@pytest.fixture
def shared(sandbox):
    """Settings for processes that share one new database, of the kind that the suite runs on."""
    if not postgres.URL:
        yield processes.connected(sandbox)
        return
    with postgres.new_database() as name:
        yield processes.connected(sandbox) | {"DATABASE_URL": postgres.url_of(name)}


@pytest.fixture
def purged(workspace, store):
    """A secret in a path and a long text, purged from the rows but not yet from the files."""
    memory, ids = write_versions(workspace, store, f"/{SECRET}.md", f"{'a' * 50_000} {SECRET}")
    synced()
    workspace.update_memory(store, memory["id"], content="clean", path="/a.md")
    workspace.create_memory(store, "/b.md", "other")
    synced()
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    purge.expired(ids)
    assert files_holding(SECRET)
