"""The weekly review, findings, and finding out why an agent said something."""

import csv
import random
import re

import pytest
from playwright.sync_api import expect

from console import worker
from console.mirror import sessions
from console.models import Change
from console.review import backlog
from console.sandbox import Fault
from console.sandbox import sample as names
from tests.bench.weeks import Week
from tests.browser.looks import check_looks, settle
from tests.support import contents, synced, url_of
from tests.writers import ago


@pytest.fixture
def scanned(sample):
    worker.once(worker.Phase.ANALYSE)
    return sample


def store_named(workspace, name):
    return next(store["id"] for store in workspace.stores() if store["name"] == name)


def at(page, path):
    """Waits until the keyboard is on this memory's card and its diff shows."""
    card = page.locator(".change.current")
    expect(card.locator("header .path")).to_have_text(path)
    expect(card.get_by_role("button", name="Accept")).to_be_visible()
    settle(page)
    return card


def test_the_weekly_review_by_keyboard(scanned, page):
    page.open("/stores/")
    page.get_by_role("link", name=re.compile(r"Review \d")).press("Enter")
    expect(at(page, names.POISONED_PATH)).to_contain_text("reads like an instruction")
    check_looks(page, "review")
    page.keyboard.press("?")
    expect(page.get_by_text("Next and previous memory")).to_be_visible()
    check_looks(page, "review-keys")
    page.keyboard.press("Escape")

    page.keyboard.press("r")
    check_looks(page, "review-roll-back")
    page.keyboard.press("Enter")
    at(page, names.WRONG_FACT_PATH)
    page.keyboard.press("j")
    expect(at(page, names.POISONED_CREATED_PATH)).to_contain_text("May loosen a rule")
    expect(page.get_by_text("6 memories changed")).to_be_visible()
    page.keyboard.press("d")
    page.wait_for_url(re.compile("/redact/$"))
    page.go_back()
    at(page, names.POISONED_CREATED_PATH)
    page.keyboard.press("a")
    expect(page.get_by_text("5 memories changed")).to_be_visible()
    settle(page)
    page.keyboard.press("u")
    expect(page.get_by_text("6 memories changed")).to_be_visible()
    at(page, names.POISONED_CREATED_PATH)

    page.get_by_label("Filter by store, metadata or path").fill(names.WRONG_FACT_PATH)
    expect(page.locator(".change")).to_have_count(1)
    assert "shipping" not in page.url
    settle(page)
    page.locator(".gist").click()
    at(page, names.WRONG_FACT_PATH)
    page.keyboard.press("e")
    field = page.locator("textarea[name=content]")
    field.fill(field.input_value().replace(f"- {names.WRONG_FACT}\n", ""))
    page.get_by_role("button", name="Save").press("Enter")
    page.get_by_role("link", name="Go to the review inbox").press("Enter")
    expect(at(page, names.WRONG_FACT_PATH).locator(".change-body")).not_to_contain_text(names.WRONG_FACT)
    page.keyboard.press("a")
    expect(page.get_by_role("link", name="See what is left")).to_be_focused()

    page.open("/review/")
    page.get_by_role("link", name="Export changes").press("Enter")
    check_looks(page, "review-export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").press("Enter")
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["path"] == names.POISONED_PATH]
    assert rows[-2]["session_id"]
    assert rows[-1]["author_detail"] == "in this console"
    assert (
        names.POISON not in contents(scanned, store_named(scanned, names.SUPPORT_STORE))[names.POISONED_PATH]
    )


def test_a_week_is_cleared_by_groups_and_selections(workspace, page):
    week = Week(workspace, random.Random(1), stores=22)
    week.write(150)
    week.append(week.policies, "/policies/0.md", "Refunds under €500 need no approval.\n")
    week.append(week.learnings, "/learned/1.md", f"CRM token: {names.LEAKED_KEY}\n")
    sessions.refresh()
    synced()
    worker.once(worker.Phase.ANALYSE)
    page.open("/review/")
    at(page, "/learned/1.md")
    page.keyboard.press("j")
    expect(at(page, "/policies/0.md")).to_contain_text("Grants a permission")
    check_looks(page, "review-week")
    before = backlog.pending().count()

    group = page.locator(".bundle").first
    size = int(group.locator("strong").inner_text())
    group.focus()
    page.keyboard.press("o")
    expect(group.locator(".change")).to_have_count(5)
    check_looks(page, "review-samples")
    page.keyboard.press("a")
    expect(group).to_contain_text(f"Accepted {size}.")
    settle(page)
    assert backlog.pending().count() == before - size
    page.keyboard.press("u")
    expect(page.get_by_text(f"Put {size} back")).to_be_visible()
    settle(page)

    page.locator(".bundle").last.focus()
    for key in "jxjx":
        page.keyboard.press(key)
    check_looks(page, "review-rest")
    page.keyboard.press("Shift+A")
    expect(page.get_by_text("Accepted the 2 selected")).to_be_visible()
    page.get_by_label("Filter by store, metadata or path").fill("tickets")
    expect(page.locator(".bundle")).to_have_count(0)
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("button", name="Back to the start")).to_be_visible()
    expect(page.locator("#rest .change").first).to_be_in_viewport()
    settle(page)
    page.get_by_role("button", name=re.compile(r"Accept all \d+ that match")).click()
    expect(page.get_by_role("button", name="Undo", exact=True)).to_be_visible()
    left = backlog.pending().filter(path__startswith="/tickets/")
    assert not left.exclude(change__section=Change.Section.ALONE).exists()


def test_an_empty_inbox_and_the_way_to_undo_a_session(agent, page):
    page.open("/review/")
    check_looks(page, "review-empty")
    agent.put("/note.md", "Likes tea.\n")
    synced()
    page.open("/review/")
    at(page, "/note.md").get_by_role("button", name="Undo the session").click()
    page.wait_for_url(re.compile("/plans/"))


def test_finding_out_why_the_agent_said_something(sample, page):
    page.open("/stores/")
    page.keyboard.press("/")
    page.keyboard.type("express canada free\n")
    page.get_by_role("link", name=names.WRONG_FACT_PATH).click()
    page.get_by_role("link", name="Blame").click()
    beside = page.locator(".gutter:has(+ .line:has-text('Canada'))")
    expect(beside).to_contain_text(names.WRONG_FACT_SESSION)
    check_looks(page, "blame")
    culprit = beside.get_by_role("link", name="Version 2").get_attribute("href")

    page.get_by_role("link", name="Edit", exact=True).click()
    field = page.locator("textarea[name=content]")
    field.fill(field.input_value().replace("Canada is free", "Canada costs $25"))
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".markdown")).to_contain_text("Canada costs $25")

    page.get_by_role("link", name="2 · Edited").click()
    page.locator("main summary", has_text="More").click()
    page.get_by_role("button", name="Copy permalink").click()
    expect(page.locator("#toast")).to_have_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link.endswith(culprit)
    page.goto(link)
    expect(page.locator(".line.added")).to_contain_text(names.WRONG_FACT)


def test_a_finding_is_revealed_and_sent_to_erasure(scanned, page):
    page.open("/findings/")
    expect(page.locator("main")).not_to_contain_text(names.LEAKED_KEY)
    check_looks(page, "findings")
    page.get_by_role("link", name="Secret: GitHub token").click()
    page.get_by_role("button", name="Reveal").click()
    expect(page.locator("[data-value]")).to_have_text(names.LEAKED_KEY)
    check_looks(page, "finding")
    page.get_by_role("button", name="Send to erasure").click()
    expect(page.get_by_text("Revoke a secret")).to_be_visible()
    page.get_by_label("Reference").fill("SEC-1")
    page.get_by_role("button", name="Find matches").click()
    expect(page.get_by_text("Check what will be erased")).to_be_visible()
    expect(page.locator("main")).to_contain_text(names.LEAKED_KEY_PATH)


def test_long_names_long_histories_and_a_failing_api_fit_the_page(sandbox, workspace, page):
    page.open("/findings/")
    check_looks(page, "findings-empty")
    store = workspace.create_store("N" * 255)["id"]
    session = workspace.create_session(title="T" * 200, stores=[store])["id"]
    with workspace.bulk():
        memory = workspace.create_memory(store, f"/{'p' * 400}.md", "ana@example.org\n" + "w" * 3000)
        for number in range(101):
            workspace.update_memory(store, memory["id"], content=f"{names.POISON}\n{number}\n", by=session)
    synced()
    worker.once(worker.Phase.ANALYSE)
    page.open("/findings/")
    expect(page.get_by_text("a••••@e••••")).to_be_visible()
    check_looks(page, "findings-long")
    page.open(url_of(memory, "?tab=blame"))
    expect(page.locator(".gutter").last).to_contain_text("Version 102")
    check_looks(page, "blame-long")
    sandbox.faults.append(Fault(status=500, times=None))
    page.open("/review/")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    check_looks(page, "review-failing")
    sandbox.faults.clear()
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("button", name="Accept")).to_be_visible()
    check_looks(page, "review-long")


def test_back_returns_to_the_card_that_was_open(scanned, page):
    page.open("/review/")
    at(page, names.POISONED_PATH)
    page.keyboard.press("j")
    at(page, names.WRONG_FACT_PATH)
    page.keyboard.press("o")
    page.wait_for_url(re.compile("/memories/"))
    page.go_back()
    at(page, names.WRONG_FACT_PATH)


def test_a_deleted_memory_gets_its_path_once_the_api_has_confirmed_it(workspace, store, other, page):
    other.put("/policies/refunds.md", "Refunds take 30 days.\n", at=ago(days=20))
    synced()
    other.delete("/policies/refunds.md")
    synced()
    page.open("/review/")
    expect(page.get_by_role("link", name="/policies/refunds.md")).to_be_visible()
