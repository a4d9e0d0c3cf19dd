import pytest

from console.sandbox import Fault
from tests.support import synced, text_of

pytestmark = pytest.mark.parametrize("page", ["archive/", "delete/"])


def test_what_uses_the_store_is_named_first(admin, sandbox, workspace, store, session, page):
    sandbox.quirks.dreams_held = True
    elsewhere = workspace.create_store("Elsewhere")["id"]
    workspace.create_deployment("Nightly triage", [store])
    workspace.create_deployment("Unrelated", [elsewhere])
    dream = workspace.create_dream(store, [session])["id"]
    workspace.create_dream(elsewhere, [session])
    workspace.create_session("Live call", [store], status="running")
    synced()
    shown = admin.get(f"/stores/{store}/{page}")
    for words in ("1 deployment", "Nightly triage", "1 dream", "1 running session"):
        assert words in text_of(shown)
    assert "Unrelated" not in text_of(shown)
    assert f"/dreams/{dream}/" in shown.content.decode()


def test_an_unused_store_says_so_even_without_access_to_dreams(admin, sandbox, store, page):
    sandbox.quirks.dreams_enabled = False
    synced()
    assert "No deployment, dream or running session uses" in text_of(admin.get(f"/stores/{store}/{page}"))


def test_a_failed_check_is_not_taken_for_unused(admin, sandbox, store, page):
    synced()
    sandbox.faults.append(Fault(path="deployments", status=500, times=None))
    shown = text_of(admin.get(f"/stores/{store}/{page}"))
    assert "could not be checked" in shown
    assert "No deployment" not in shown
