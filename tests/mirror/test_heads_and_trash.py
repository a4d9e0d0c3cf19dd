from datetime import timedelta

import pytest
from django.utils import timezone

from console.mirror import histories, live, purge, schedule
from console.models import Store, Version, Workspace
from tests.mirror.comparing import assert_mirrors
from tests.support import synced
from tests.writers import ago


@pytest.mark.parametrize("lag", [0, 60])
@pytest.mark.parametrize("gap", [0, 10])
def test_the_head_is_right_although_a_memorys_time_is_before_its_versions(
    sandbox, workspace, store, agent, gap, lag
):
    sandbox.quirks.updated_at_early = True
    at = ago(seconds=1)
    for number in range(6):
        agent.put(f"/{number}.md", "one", at)
    synced()
    for number in range(6):
        agent.put(f"/{number}.md", "two", at + timedelta(microseconds=gap))
    sandbox.quirks.listing_lag = lag
    synced(full=True)
    heads = Version.objects.filter(Version.CURRENT)
    assert [head.content for head in heads] == ["two"] * 6
    assert all(head.is_current for head in heads)
    sandbox.quirks.listing_lag = 0
    synced()
    assert_mirrors(workspace)


@pytest.fixture
def old_version(sandbox, agent):
    sandbox.quirks.expire_on_update = True
    version_id = agent.put("/a.md", "sixty days old", ago(days=60))
    synced()
    return Version.objects.filter(id=version_id)


@pytest.mark.parametrize("first_sign", ["sync", "page", "version"])
@pytest.mark.parametrize("change", ["deleted", "replaced"])
def test_the_trash_keeps_old_text_that_an_agent_removed(
    workspace, store, agent, old_version, change, first_sign
):
    memory_id = agent.id_at("/a.md")
    if change == "deleted":
        agent.delete("/a.md")
    else:
        agent.put("/a.md", "new")
    workspace.expire([old_version.get().id])
    if first_sign == "page":
        live.head(store, memory_id)
    elif first_sign == "version":
        live.checked(old_version)
    synced(full=True)
    [kept] = live.checked(old_version).values()
    assert kept.content == "sixty days old"
    assert not kept.is_current
    [history] = histories.of([memory_id])
    assert history.doubt(0) == ""
    assert kept.kept_until < timezone.now() + timedelta(days=30)

    old_version.update(kept_until=timezone.now())
    purge.empty_trash()
    assert_mirrors(workspace)


def test_a_redaction_takes_text_out_of_the_trash(sandbox, workspace, store, agent, old_version):
    sandbox.quirks.expire_on_update = False
    agent.put("/a.md", "new")
    synced()
    workspace.redact(store, old_version.get().id)
    synced(full=True)
    assert_mirrors(workspace)


def test_times_from_a_fast_clock_hold_nothing_up(workspace, store):
    synced()
    later = timezone.now() + timedelta(hours=1)
    Store.objects.update(seen_at=later, caught_up_at=later)
    Workspace.objects.update(list_due_at=later, listed_at=later, sessions_due_at=later)
    assert [due.id for due in schedule.catch_ups()] == [store]
    assert schedule.list_is_due(Workspace.get())
    assert schedule.sessions_are_due(Workspace.get())
    workspace.update_store(store, name="Renamed")
    synced()
    assert_mirrors(workspace)
