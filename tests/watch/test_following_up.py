"""Follow-ups and checks that need no typing."""

import pytest

from console.erasure import leftovers
from console.models import Erasure
from console.sandbox import Fault
from console.text.fingerprints import index
from console.watch import services as watch
from tests.erasure import roeder
from tests.erasure.people import EMAIL, NAME, TERMS, after_the_worker, erase, finish, preview, traces
from tests.support import SYSTEM, contents, files_holding, synced, text_of
from tests.watch.helpers import caught_up, erased
from tests.writers import ago


def page_of(client, case):
    return client.get(case.get_absolute_url())


def open_follow_up():
    return Erasure.objects.get(state=Erasure.State.PREVIEW)


def press(client, case, do, terms=""):
    url = client.post(case.get_absolute_url(), {"do": do, "terms": terms})["Location"]
    return after_the_worker(client, url)


def test_many_writes_share_one_follow_up_and_what_it_did_not_know_opens_the_next(
    compliance, workspace, other
):
    case = erased(other)
    for path, text in (("/a.md", NAME), ("/b.md", EMAIL)):
        other.put(path, text)
        caught_up()
    assert "Reappeared" in text_of(page_of(compliance, case))
    finish(compliance, page_of(compliance, open_follow_up()))
    caught_up()
    assert watch.is_reappeared(case)
    finish(compliance, page_of(compliance, open_follow_up()))
    caught_up()
    assert (traces(workspace), watch.is_reappeared(case), Erasure.objects.count()) == ([], False, 3)
    assert files_holding(NAME) == []


def test_a_cancelled_follow_up_leaves_the_mark_and_can_be_opened_again(compliance, workspace, other):
    case = erased(other)
    other.put("/a.md", NAME)
    caught_up()
    press(compliance, open_follow_up(), "stop")
    assert watch.is_reappeared(case)
    finish(compliance, press(compliance, case, "follow-up"))
    assert (traces(workspace), watch.is_reappeared(case)) == ([], False)


def test_check_again_needs_no_typing_and_only_then_clears_a_warning(compliance, workspace, store, other):
    case = erased(other)
    version = other.put("/a.md", EMAIL)
    caught_up()
    press(compliance, open_follow_up(), "stop")
    assert "What was given for this check is here" in text_of(press(compliance, case, "check"))
    other.put("/a.md", "clean")
    workspace.redact(store, version)
    assert "None was found" in text_of(press(compliance, case, "check", TERMS))
    assert watch.is_reappeared(case) and leftovers.is_unfinished(case)
    assert "Nothing that was erased is there" in text_of(press(compliance, case, "check"))
    assert not watch.is_reappeared(case) and not leftovers.is_unfinished(case)


def test_a_check_that_could_not_read_a_store_clears_nothing(compliance, sandbox, workspace, store, other):
    case = erased(other)
    version = other.put("/a.md", EMAIL)
    caught_up()
    press(compliance, open_follow_up(), "stop")
    other.put("/a.md", "clean")
    workspace.redact(store, version)
    synced(full=True)
    sandbox.faults.append(Fault("GET", "memory_versions", status=403, times=None))
    assert "could not be read" in text_of(press(compliance, case, "check"))
    assert watch.is_reappeared(case)


def test_once_the_watch_is_over_the_terms_are_needed_again(compliance, other):
    case = erased(other)
    other.put("/a.md", NAME)
    caught_up()
    press(compliance, open_follow_up(), "stop")
    watch.set_days(case, 0, by=SYSTEM)
    assert "Enter at least one term" in text_of(compliance.post(case.get_absolute_url(), {"do": "check"}))
    finish(compliance, preview(compliance, follows=case.id))
    assert not watch.is_reappeared(case)


def test_erasing_again_by_command_clears_the_mark_only_with_the_right_terms(workspace, other):
    case = erased(other)
    other.put("/a.md", NAME)
    caught_up()
    erase(terms="Someone Else")
    assert watch.is_reappeared(case)
    erase()
    assert (traces(workspace), watch.is_reappeared(case)) == ([], False)
    assert not Erasure.objects.exclude(state__in=Erasure.ENDED).exists()


def test_the_receipts_json_says_where_the_watch_stands(compliance, other):
    case = erased(other, "--watch-days", "30")
    said = compliance.get(f"{case.get_absolute_url()}receipt.json").json()["watch"]
    assert (said["state"], said["days"], said["reappeared_at"]) == ("active", 30, None)


@pytest.fixture
def planted(workspace):
    stores = roeder.plant(workspace)
    (receipt,) = roeder.erase_people("--delete-stores", "--possible", "leave")
    assert receipt["status"] == "complete"
    return stores


def test_a_person_leaves_no_identifier_behind_and_a_check_finds_nothing(compliance, planted):
    assert [files_holding(text) for text in ("C-88231", "tobi77@example.net", "Alder Row")] == [[], [], []]
    assert "Nothing that was erased is there" in text_of(press(compliance, Erasure.objects.get(), "check"))


def test_the_namesake_does_not_set_it_off(workspace, planted):
    workspace.create_memory(planted.namesake, "/today.md", "Tobias Röder ordered a lamp.\n")
    workspace.create_memory(planted.team, "/today.md", "Tobias Röder (C-10007) paid. Mr Röder rang.\n")
    caught_up()
    assert not watch.is_reappeared(Erasure.objects.get())


@pytest.mark.parametrize("text", ["Wrote to TOBI77@example.net", "Tobias Röder (C-88231) rang"])
def test_a_follow_up_erases_the_person_again_and_asks_nothing_twice(compliance, workspace, planted, text):
    case = Erasure.objects.get()
    workspace.create_memory(planted.team, "/today.md", f"# Today\n\n{text}.\n\nThe van is late.\n")
    caught_up()
    page = page_of(compliance, open_follow_up())
    assert not [card for card in page.context["questions"] if card.question.is_open]
    assert "Complete." in text_of(roeder.approve(compliance, page))
    now = contents(workspace, planted.team)
    today = now.pop("/today.md")
    assert "The van is late" in today and not any(word in today for word in ("TOBI77", "Röder", "88231"))
    assert (now, contents(workspace, planted.namesake)) == (roeder.AFTER, roeder.NAMESAKE)
    caught_up()
    assert not watch.is_reappeared(case)


def test_an_untyped_check_opens_fingerprints_only_on_what_the_receipt_does_not_cover(
    compliance, other, monkeypatch
):
    other.workspace.create_memory(other.store, "/old.md", "an old note", at=ago(days=3))
    case = erased(other)
    other.put("/new.md", "Ring Ann Leroux")
    read = []
    cut = index.windows

    def noted(texts):
        for text in texts:
            read.append(text)
            yield text

    monkeypatch.setattr(index, "windows", lambda texts, lengths: cut(noted(texts), lengths))

    compliance.post(case.get_absolute_url(), {"do": "check"})
    after_the_worker(compliance, case.get_absolute_url())

    case.refresh_from_db()
    assert len(case.receipt["checks"][0]["remaining"]) == 1
    assert "an old note" not in read
