import pytest

from tests import postgres, processes


@pytest.fixture
def shared(sandbox):
    """Settings for processes that share one new database, of the kind that the suite runs on."""
    if not postgres.URL:
        yield processes.connected(sandbox)
        return
    with postgres.new_database() as name:
        yield processes.connected(sandbox) | {"DATABASE_URL": postgres.url_of(name)}
