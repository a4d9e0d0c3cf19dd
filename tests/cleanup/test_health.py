import pytest

from console import budget
from console.cleanup import growth
from console.mirror import sessions
from console.models import Store
from tests.cleanup.helpers import prose, write
from tests.support import synced, text_of
from tests.writers import ago


def health(client, store):
    """The page, and the part that it loads."""
    return " ".join(text_of(client.get(f"/stores/{store}/health/{part}")) for part in ("", "duplicates/"))


def notes(count, age, folder="notes"):
    return [(f"/{folder}/{number}.md", f"{folder} {number}", age) for number in range(count)]


@pytest.mark.parametrize(
    ("count", "on_page", "in_list"),
    [
        (7, "7 of an assumed 10 memories (70%)", "No store is near its capacity"),
        (8, "This store is 80% full", "Support desk 80% full"),
        (10, "This store has stopped learning", "Full: this store has stopped learning"),
    ],
)
def test_capacity_warns_from_80_percent(viewer, workspace, store, settings, count, on_page, in_list):
    settings.CONSOLE_STORE_CAPACITY = 10
    write(workspace, store, *notes(count, 20))
    assert on_page in health(viewer, store)
    assert ("This store" in health(viewer, store)) == (count >= 8)
    assert in_list in text_of(viewer.get("/stores/health/"))


@pytest.mark.parametrize("count", [1999, 2000, 2001])
def test_exactly_2000_memories_may_be_the_limit(viewer, store, count):
    synced()
    Store.objects.update(memory_count=count)
    assert ("This store may be full" in health(viewer, store)) == (count == 2000)
    assert ("May be full" in text_of(viewer.get("/stores/health/"))) == (count == 2000)


def test_growth_is_worked_back_from_creations_and_deletions(viewer, workspace, settings):
    settings.CONSOLE_STORE_CAPACITY = 50
    store = workspace.create_store("Growing", at=ago(days=60))["id"]
    made = write(workspace, store, *notes(5, 50, "old"), *notes(3, 20, "mid"), *notes(16, 3, "new"))
    for path in ("/mid/0.md", "/mid/1.md"):
        workspace.delete_memory(store, made[path]["id"], at=ago(days=1))
    workspace.update_memory(store, made["/old/0.md"]["id"], content="edited")
    synced(full=True)
    counts = [count for _, count in growth.chart(Store.objects.get()).days]
    assert counts == [5] * 10 + [8] * 17 + [24] * 2 + [22] * 2
    assert "14 days left at 2 more a day" in health(viewer, store)
    assert (
        b'aria-label="From 5 memories 30 days ago to 22 today"'
        in viewer.get(f"/stores/{store}/health/").content
    )
    assert "Growing Full in about 14 days" in text_of(viewer.get("/stores/health/"))


def test_large_old_and_duplicate_memories_are_listed(viewer, workspace, store):
    copies = [(f"/copy-{number}.md", "same", 1) for number in range(3)]
    write(
        workspace, store, ("/big.md", "x" * 40_000, 1), *notes(7, 100), *copies, ("/a", "", 1), ("/b", "", 1)
    )
    page = health(viewer, store)
    assert "/big.md 40.0 kB about 10,000 tokens" in page
    assert "See all 7" in page and "last written, not last used" in page
    assert "2 exact duplicates could go" in page and "Prune" not in page
    assert text_of(viewer.get(f"/stores/{store}/health/unchanged/")).count("/notes/") == 7
    assert "/big.md" in text_of(viewer.get(f"/stores/{store}/health/large/"))
    listed = text_of(viewer.get("/stores/health/?show=clutter"))
    assert "2 exact duplicates 1 very large 7 unchanged for 90 days" in listed


def test_near_duplicates_show_their_difference(viewer, workspace, store):
    made = write(workspace, store, ("/new.md", prose(), 1), ("/old.md", f"{prose()} <b>extra</b>", 2))
    url, htmx = f"/stores/{store}/duplicates/", {"HX-Request": "true"}
    assert "No duplicates were found" in text_of(viewer.get(url, headers=htmx))
    assert "/new.md Stays /old.md 98% the same" in text_of(viewer.get(f"{url}?near=on", headers=htmx))
    difference = viewer.get(f"{url}{made['/new.md']['id']}/{made['/old.md']['id']}/")
    assert "<b>extra</b>" in text_of(difference) and b"<b>extra" not in difference.content


def test_only_sessions_that_can_write_count_as_writers(viewer, workspace, store):
    other = workspace.create_store("Handbook")["id"]
    for _ in range(10):
        workspace.create_session(stores=[store])
        workspace.create_session(stores=[other], access="read_only")
    synced()
    sessions.catch_up(budget.get_client())
    assert "10 sessions had write access" in health(viewer, store)
    listed = text_of(viewer.get("/stores/health/"))
    assert "Support desk 10 sessions with write access" in listed and "Handbook" not in listed


def test_the_most_urgent_store_comes_first_and_archived_ones_not_at_all(viewer, workspace, settings):
    settings.CONSOLE_STORE_CAPACITY = 5
    for name, count in (("Nearly", 4), ("Brimful", 5), ("Retired", 5)):
        store = workspace.create_store(name)["id"]
        write(workspace, store, *notes(count, 20))
    workspace.archive_store(store)
    synced()
    listed = text_of(viewer.get("/stores/health/"))
    assert listed.index("Brimful") < listed.index("Nearly") and "Retired" not in listed
    assert "stopped learning" not in health(viewer, store)


def test_an_unread_store_is_never_called_healthy(viewer, store):
    synced()
    Store.objects.update(error="The API is not answering.")
    assert "Incomplete" in (listed := text_of(viewer.get("/stores/health/"))) and "covered so far" in listed
    assert "No exact duplicates so far" in health(viewer, store)
    assert "Incomplete" in text_of(viewer.get(f"/stores/{store}/duplicates/"))


@pytest.mark.parametrize(
    ("name", "metadata"),
    [("Ida Lund", {"customer_id": "c_17"}), ("user_90eb41", {}), ("trv_0873", {"traveller_id": "T7"})],
)
def test_one_persons_store_is_meant_to_have_many_writers(viewer, workspace, name, metadata):
    store = workspace.create_store(name, metadata=metadata)["id"]
    for _ in range(10):
        workspace.create_session(stores=[store])
    synced()
    sessions.catch_up(budget.get_client())
    assert "had write access" not in health(viewer, store)
    assert name not in text_of(viewer.get("/stores/health/"))


def test_what_a_new_store_starts_with_is_not_growth(viewer, workspace, settings):
    settings.CONSOLE_STORE_CAPACITY = 60
    store = workspace.create_store("Dream output", at=ago(days=1))["id"]
    write(workspace, store, *notes(10, 1))
    assert "Not growing" in health(viewer, store)
    assert "Dream output" not in text_of(viewer.get("/stores/health/"))


def test_a_nearly_empty_store_has_no_capacity_bar(viewer, workspace, store, settings):
    write(workspace, store, *notes(3, 100))
    assert b"<progress" not in viewer.get("/stores/health/?show=clutter").content
    settings.CONSOLE_STORE_CAPACITY = 4
    assert b"<progress" in viewer.get("/stores/health/?show=clutter").content
