import os
from collections.abc import Iterator
from pathlib import Path

import anthropic
import pytest
import requests

from console.sandbox import Sandbox, Workspace
from tests.sandbox.helpers import HEADERS, KEY


@pytest.fixture
def box(tmp_path: Path) -> Iterator[Sandbox]:
    with Sandbox(tmp_path / "box" / "sandbox.sqlite3") as started:
        yield started


@pytest.fixture
def w(box: Sandbox) -> Workspace:
    return box.workspace


@pytest.fixture
def store_id(w: Workspace) -> str:
    return w.create_store("Support desk", "What the desk has learned.")["id"]


@pytest.fixture
def sdk(box: Sandbox, monkeypatch: pytest.MonkeyPatch):
    """The official client's beta resources, cut off from any real settings in the environment."""
    for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
        monkeypatch.delenv(name)
    with anthropic.Anthropic(
        api_key=KEY,
        base_url=box.url,
        max_retries=0,
        http_client=anthropic.DefaultHttpxClient(trust_env=False),
        _strict_response_validation=True,
    ) as client:
        yield client.beta


@pytest.fixture
def http(box: Sandbox):
    """Plain HTTP, for what the SDK would not send. A header set to None is left out."""
    with requests.Session() as session:
        session.trust_env = False
        session.headers.update(HEADERS)
        yield lambda method, path, **options: session.request(
            method, box.url + path, **{"allow_redirects": False, "timeout": 5, **options}
        )
