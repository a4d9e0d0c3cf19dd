"""Today's console, started on what the release left behind in the kind of database that the suite runs on."""

import pytest

from console.sandbox import Sandbox
from tests import postgres, processes
from tests.released.saved import Saved
from tests.released.visitor import Visitor


@pytest.fixture(scope="module")
def saved():
    return Saved("postgresql" if postgres.URL else "sqlite")


@pytest.fixture(scope="module")
def expected(saved):
    return saved.expected


@pytest.fixture(scope="module")
def folder(saved, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    saved.restore_data_folder(folder / "data")
    return folder


@pytest.fixture(scope="module")
def box(saved, folder):
    saved.restore_sandbox(folder / "sandbox.sqlite3")
    with Sandbox(folder / "sandbox.sqlite3") as box:
        yield box


@pytest.fixture(scope="module")
def environment(saved, box):
    if not postgres.URL:
        yield processes.connected(box)
        return
    with postgres.new_database() as name:
        with postgres.outsider(name) as connection:
            saved.restore_postgresql(connection)
        yield processes.connected(box) | {"DATABASE_URL": postgres.url_of(name)}


@pytest.fixture(scope="module")
def url(folder, environment):
    with processes.serving(folder, environment) as server:
        yield server.url
    assert (folder / "serve.log").read_text() == ""


@pytest.fixture(scope="module")
def edith(url):
    """An editor."""
    return Visitor(url, "edith")


@pytest.fixture(scope="module")
def conrad(url):
    """A compliance officer."""
    return Visitor(url, "conrad")
