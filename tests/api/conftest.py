import pytest

from console import budget
from console.api.writer import Writer


@pytest.fixture
def api(sandbox):
    return Writer(budget.get_client().transport)
