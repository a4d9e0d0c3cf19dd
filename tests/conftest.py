"""The cast that every test can use: a sandbox over HTTP, a store in it, and one person per role."""

import ipaddress
import socket

import pytest
from django.core.cache import cache
from django.db import connections
from django.test import Client

from console.db import checkpoints, sqlite
from console.mirror import sync
from console.models import Role, User
from console.sandbox import Sandbox
from tests.support import PASSWORD
from tests.writers import Writer


def pytest_collection_modifyitems(items):
    for item in items:
        if "sandbox" in item.fixturenames:
            # Real commits, as the console's threads each have their own connection.
            item.add_marker(pytest.mark.django_db(transaction=True, databases="__all__"))


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    resolve = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        if host not in (None, "localhost") and not ipaddress.ip_address(host).is_loopback:
            raise ValueError(f"Tests may not reach {host}")
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


def _shorten_logs():
    """Or what earlier tests wrote could set off a checkpoint, just as this one looks at the files."""
    for alias in connections:
        if sqlite.log_bytes(alias) > checkpoints.LONGEST_LOG_BYTES / 4:
            sqlite.empty_log(alias, tries=2)


@pytest.fixture
def sandbox(transactional_db, settings, tmp_path):
    """An empty workspace that the console is connected to, with Start pressed."""
    _shorten_logs()
    with Sandbox(tmp_path / "sandbox.sqlite3") as box:
        box.record = True
        settings.CONSOLE_API_URL = box.url
        cache.clear()
        sync.start()
        yield box


@pytest.fixture
def patient(settings):
    """Approved work waits out an outage."""
    settings.OUTAGE_WAIT_SECONDS = 60


@pytest.fixture
def workspace(sandbox):
    return sandbox.workspace


@pytest.fixture
def store(workspace):
    """The id of an empty store, not yet mirrored."""
    return workspace.create_store("Support desk")["id"]


def _signed_in(role):
    @pytest.fixture(name=role.label)
    def client(sandbox):
        user = User(username=f"{role.label}-person", role=role)
        user.set_password(PASSWORD)
        user.save()
        client = Client()
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        client.user = user
        return client

    return client


viewer, editor, compliance, admin = map(_signed_in, (Role.VIEWER, Role.EDITOR, Role.COMPLIANCE, Role.ADMIN))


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
