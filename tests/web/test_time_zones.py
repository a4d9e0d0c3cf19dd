"""Pages follow the browser's zone, and a form's times mean what its labels said."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from console.models import AuditEvent, Plan, SavedSearch
from console.search import services as search
from tests.support import submit, synced, text_of

TOKYO = "Asia/Tokyo"
# In Tokyo it is already 05:00 on the next day.
EVENING = (datetime.now(UTC) - timedelta(days=3)).replace(hour=20, minute=0, second=0, microsecond=0)
IN_TOKYO = EVENING.astimezone(ZoneInfo(TOKYO))
DAY_IN_TOKYO = {"since": f"{IN_TOKYO:%Y-%m-%d}", "until": f"{IN_TOKYO:%Y-%m-%d}"}


@pytest.fixture
def old_store(workspace, admin):
    store = workspace.create_store("Old", at=EVENING - timedelta(days=2))["id"]
    workspace.create_memory(store, "/evening.md", "sunset", at=EVENING)
    synced()
    admin.cookies["time_zone"] = TOKYO
    return store


def test_the_audit_log_shows_local_time_and_exports_utc(admin):
    AuditEvent.objects.create(actor="system:x", action="view", outcome="done", at=EVENING)
    admin.cookies["time_zone"] = TOKYO
    page = admin.post("/audit/", {**DAY_IN_TOKYO, "zone": TOKYO}, follow=True)
    assert "When (Asia/Tokyo)" in text_of(page)
    assert f"{IN_TOKYO:%Y-%m-%d} 05:00:00" in text_of(page)
    export = admin.get("/audit/export/", {**DAY_IN_TOKYO, "zone": TOKYO, "format": "jsonl"})
    assert f"{EVENING:%Y-%m-%d}T20:00:00" in b"".join(export.streaming_content).decode()


def test_a_filtered_link_means_the_same_days_in_any_browser(admin, old_store):
    url = f"/stores/{old_store}/"
    assert "From (Asia/Tokyo)" in text_of(admin.get(url))
    admin.cookies["time_zone"] = "America/New_York"
    shared = text_of(admin.get(url, {**DAY_IN_TOKYO, "zone": TOKYO}))
    assert "From (Asia/Tokyo)" in shared
    assert "/evening.md" in shared
    without_zone = text_of(admin.get(url, DAY_IN_TOKYO))
    assert "From (UTC)" in without_zone
    assert "/evening.md" not in without_zone
    assert "does not know this time zone" in text_of(admin.get(url, {**DAY_IN_TOKYO, "zone": "Mars/Base"}))


def test_a_saved_search_keeps_its_zone_for_bulk_actions(admin, old_store):
    admin.post("/search/", {"q": "sunset", **DAY_IN_TOKYO, "zone": TOKYO})
    saved = SavedSearch.objects.get()
    assert search.query_of(saved.query, saved.options).since == EVENING - timedelta(hours=5)


@pytest.mark.parametrize("cookie", ["", "Mars/Base", "../../etc", "Asia", "x" * 3000])
def test_a_zone_that_is_not_known_gives_utc_and_says_so(admin, cookie):
    admin.cookies["time_zone"] = cookie
    assert "From (UTC)" in text_of(admin.get("/audit/"))


def test_a_restore_reads_the_time_in_the_zone_that_its_page_showed(admin, old_store):
    url = f"/stores/{old_store}/restore/"
    page = admin.get(url)
    assert "Time (Asia/Tokyo)" in text_of(page)
    admin.cookies["time_zone"] = "Asia/Dubai"
    preview = submit(admin, page, to=f"{IN_TOKYO:%Y-%m-%d}T04:00")
    assert datetime.fromisoformat(Plan.objects.get().facts["to"]) == EVENING - timedelta(hours=1)
    assert f"Restore to {EVENING:%Y-%m-%d} 23:00:00 UTC+04" in text_of(preview)


def test_a_refused_time_goes_back_in_the_field_in_the_zone_of_its_label(admin, old_store):
    page = admin.post(f"/stores/{old_store}/restore/", {"to": "2020-01-01T20:00:00+00:00", "zone": TOKYO})
    assert " JST. Nothing was changed." in text_of(page)
    assert b'value="2020-01-02T05:00:00"' in page.content


@pytest.mark.parametrize(
    ("to", "zone", "said"),
    [
        ("2026-10-25T02:30", "Europe/Berlin", "The clocks changed"),
        ("2026-03-29T02:30", "Europe/Berlin", "The clocks changed"),
        ("2026-03-29T02:30", "Mars/Base", "does not know this time zone"),
    ],
)
def test_a_restore_never_guesses_which_time_was_meant(admin, old_store, to, zone, said):
    assert said in text_of(admin.post(f"/stores/{old_store}/restore/", {"to": to, "zone": zone}))
    assert not Plan.objects.exists()


def test_export_changes_starts_with_the_browsers_days_in_its_zone(admin, old_store):
    page = admin.get("/review/export/")
    assert "To (Asia/Tokyo)" in text_of(page)
    assert b"/evening.md" in b"".join(submit(admin, page, **DAY_IN_TOKYO).streaming_content)
