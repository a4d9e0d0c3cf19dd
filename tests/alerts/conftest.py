import pytest

from tests.alerts import listeners


@pytest.fixture
def hook(sandbox, settings):
    with listeners.webhook() as server:
        settings.CONSOLE_NOTIFY_URLS += f" {server.url}"
        yield server


@pytest.fixture
def mail(sandbox, settings):
    with listeners.mailbox() as server:
        settings.CONSOLE_NOTIFY_URLS += f" {server.url}"
        yield server
