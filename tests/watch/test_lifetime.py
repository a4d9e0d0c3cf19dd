"""How long a watch lasts, and its key."""

from datetime import timedelta

import pytest
from django.utils import timezone

from console import worker
from console.mirror import scrub
from console.models import Alert, AuditEvent, Erasure, Watch
from console.watch import services as watch
from tests.erasure.people import EMAIL, NAME, finish, preview
from tests.support import files_holding, text_of
from tests.watch.helpers import caught_up, erased


@pytest.fixture(autouse=True)
def key_file(settings, tmp_path):
    settings.WATCH_KEY_PATH = tmp_path / "configuration" / "watch-key"
    return settings.WATCH_KEY_PATH


def days_left():
    return round((Watch.objects.get().until - timezone.now()) / timedelta(days=1))


def receipt_page(client, case):
    return text_of(client.get(case.get_absolute_url()))


def test_it_lasts_90_days_and_the_data_holds_neither_the_terms_nor_the_key(compliance, other, key_file):
    case = erased(other)
    assert (days_left(), key_file.stat().st_mode & 0o777) == (90, 0o600)
    assert "Watched until" in receipt_page(compliance, case)
    assert [files_holding(text) for text in (NAME, EMAIL, key_file.read_text())] == [[], [], []]


def test_a_key_from_the_settings_makes_no_file(settings, other, key_file):
    settings.CONSOLE_WATCH_KEY = "made-up-watch-key"
    assert watch.is_active(erased(other)) and not key_file.exists()


def test_it_can_be_shortened_extended_and_ended_but_not_started_again(compliance, other):
    case = erased(other)
    url = f"{case.get_absolute_url()}watch/"
    for typed, days in (("7", 7), ("400", 400), ("", 400), ("-1", 400), ("99999", 400)):
        compliance.post(url, {"days": typed})
        assert days_left() == days
    assert "The watch was ended" in text_of(compliance.post(f"{url}end/", follow=True))
    assert (Watch.objects.get().sealed, scrub.owed()) == (None, True)
    assert "cannot be changed" in text_of(compliance.post(url, {"days": "7"}))
    rows = AuditEvent.objects.filter(action="watch", actor=compliance.user.actor).order_by("id")
    assert [row.detail for row in rows] == ["7 days", "400 days", "no watch"]


def test_it_can_be_declined_on_the_preview(compliance, other, key_file):
    other.put("/a.md", NAME)
    page = preview(compliance)
    assert "will watch for 90 days" in text_of(page)
    case = Erasure.objects.get()
    page = compliance.post(f"{case.get_absolute_url()}watch/end/", follow=True)
    assert "A watch was declined" in text_of(finish(compliance, compliance.get(case.get_absolute_url())))
    assert (Watch.objects.get().sealed, key_file.exists()) == (None, False)


def test_when_its_time_is_up_it_notices_nothing_and_its_fingerprints_go(other):
    case = erased(other)
    Watch.objects.update(until=timezone.now())
    other.put("/a.md", NAME)
    caught_up()
    worker.once(worker.Phase.TIDY)
    assert (watch.is_reappeared(case), Watch.objects.get().sealed) == (False, None)


@pytest.mark.parametrize("fate", ["lost", "changed"])
def test_without_its_key_it_lapses_and_with_it_again_it_catches_up(compliance, other, key_file, fate):
    case = erased(other)
    key = key_file.read_text()
    key_file.unlink()
    if fate == "changed":
        key_file.write_text("another")
    other.put("/a.md", NAME)
    caught_up()
    assert "The watch has lapsed" in receipt_page(compliance, case)
    assert Alert.objects.get(kind="watch_lapsed").link == case.get_absolute_url()
    assert not watch.is_reappeared(case)
    key_file.write_text(f"{key}\n")
    caught_up()
    assert watch.is_active(case) and watch.is_reappeared(case)


def test_an_erasure_ends_although_no_key_can_be_saved(other, key_file):
    key_file.parent.write_text("a file, where a folder should be")
    assert watch.describe(erased(other))["state"] == "lapsed"
