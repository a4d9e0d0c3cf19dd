"""A typing error cannot pass for an erasure, and a person of whom nothing is held can still be closed."""

import json

import pytest

from console.models import Erasure
from tests.erasure.batches import add_list, statuses, work
from tests.erasure.people import EMAIL, NAME, erase, finish
from tests.forms import fields_of
from tests.support import command, submit, text_of
from tests.watch.helpers import caught_up

TYPO = "Ann Lerxou"


@pytest.fixture(autouse=True)
def note(other):
    other.put("/a.md", f"Ask {NAME} first.")


def waiting():
    records = map(json.loads, command("requests", "--json").out.splitlines())
    return [(each["status"], each["met_at"]) for each in records if each["waits_for"]]


def test_a_command_that_matched_nothing_waits_until_it_is_run_with_the_right_term(compliance):
    for _ in range(2):
        assert erase(terms=TYPO)["status"] == "complete"
        assert waiting() == [("complete", None)]
    assert "Erasure" in text_of(compliance.get("/unfinished/"))
    erase(terms=NAME)
    assert waiting() == []


def test_running_the_same_erasure_twice_needs_nobody_but_a_typo_under_its_reference_does():
    for _ in range(3):
        erase(terms=NAME)
    assert waiting() == []
    erase(terms=TYPO)
    assert len(waiting()) == 1


def test_a_person_with_no_data_is_closed_by_one_click_for_good(compliance):
    listed = "Ticket,Name\nR-1,Donald Duck\n"
    ran = command("erase_people", "-", "--apply", stdin=listed)
    assert ran.code == 0
    assert "found nothing to erase" in ran.out
    page = compliance.get(Erasure.objects.get().get_absolute_url())
    assert "Nothing was found to erase" in text_of(page)
    assert len(waiting()) == 1

    submit(compliance, page, do="dismiss")
    command("erase_people", "-", "--apply", stdin=listed)
    assert waiting() == []


def test_checking_again_with_the_same_typo_confirms_nothing(compliance):
    erase(terms=TYPO)
    compliance.post(Erasure.objects.get().get_absolute_url(), {"do": "check"})
    work()
    assert len(waiting()) == 1


def test_a_script_can_say_that_it_expects_no_match():
    erase("--may-be-absent", terms=TYPO)
    assert waiting() == []


def test_approve_together_leaves_a_request_that_matched_nothing_unticked(compliance):
    add_list(compliance, f"Ticket,Name\nR-1,{NAME}\nR-2,Donald Duck\n")
    page = compliance.get("/erasures/together/")
    assert len(fields_of(page)["approve"]) == 1
    submit(compliance, page)
    work()
    assert statuses() == {"R-1": "complete"}

    [item] = compliance.get("/erasures/together/").context["items"]
    compliance.post("/erasures/together/", {"approve": f"{item.case_id} {item.row['seen']}"})
    work()
    assert waiting() == []


def test_one_mistyped_term_among_several_waits_until_it_is_put_right(compliance, other):
    other.put("/b.md", f"Write to {EMAIL}.")
    for label in ("A term matched nothing", "Nothing matched"):
        assert erase(terms=f"{EMAIL}\n{TYPO}")["status"] == "complete"
        assert waiting() == [("complete", None)]
        assert label in text_of(compliance.get("/erasures/"))
    for _ in range(2):
        erase(terms=f"{EMAIL}\n{NAME}")
        assert waiting() == []


def test_a_term_that_was_erased_before_does_not_vouch_for_a_typo_beside_it():
    erase(terms=NAME)
    erase(terms=f"{NAME}\nDonald Duck")
    assert len(waiting()) == 1


def test_a_person_need_not_be_held_under_every_identifier():
    command("erase_people", "-", "--apply", stdin=f"Ticket,Name,E-mail\nR-1,{NAME},{EMAIL}\n")
    assert waiting() == []


def test_a_person_whose_name_matched_nothing_waits(other):
    other.put("/b.md", "Write to d.duck@example.com.")
    command("erase_people", "-", "--apply", stdin=f"Ticket,Name,E-mail\nR-1,{TYPO},d.duck@example.com\n")
    assert waiting() == [("complete", None)]


def test_a_follow_up_by_the_watch_confirms_no_typo(compliance, other):
    erase(terms=f"{NAME}\nDonald Duck")
    other.put("/b.md", f"{NAME} rang.")
    caught_up()
    follow_up = Erasure.objects.exclude(follows=None).get()
    assert "Complete" in text_of(finish(compliance, compliance.get(follow_up.get_absolute_url())))
    assert waiting() == [("complete", None)]
