import pytest

from console.api import errors
from console.api.client import items


def test_a_session_is_updated_and_deleted(api, session):
    updated = api.update_session(session, {"title": "New", "metadata": {"team": "a"}})
    assert updated.title == "New"
    assert updated.metadata == {"team": "a"}
    api.delete_session(session)
    with pytest.raises(errors.NotFound):
        api.session(session)


def test_a_deployment_says_which_stores_it_uses(api, workspace, store):
    workspace.create_deployment("Nightly", [store])
    [deployment] = items(api.deployments())
    assert deployment.name == "Nightly"
    assert deployment.uses(store)
    assert not deployment.uses("memstore_other")


def test_dreams_are_filtered_by_status(api, sandbox, workspace, store, session):
    sandbox.quirks.dreams_held = True
    workspace.create_dream(store, [session], "Keep it short")
    [dream] = items(api.dreams(statuses=["pending", "running"], include_archived=True))
    assert dream.instructions == "Keep it short"
    assert dream.session_id
    assert list(items(api.dreams(statuses=["completed"]))) == []
