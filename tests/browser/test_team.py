import csv
import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from console import audit_log
from console.models import Role, User
from console.web import middleware
from tests import processes
from tests.accounts.provider import identity_provider
from tests.browser.looks import check_looks, settle
from tests.support import PASSWORD, submit, synced, url_of

LONG = "a-very-long-name-" * 8


def test_an_admin_invites_someone_and_manages_their_account(page, site):
    User.objects.create(username=LONG, role=Role.EDITOR, is_active=False)
    User.objects.create(username="sam@example.com", sso_identity="1", follows_groups=True)
    page.open("/users/")
    page.get_by_label("Who it is for").fill("Grace in legal")
    page.get_by_label("Role").select_option("compliance")
    page.get_by_role("button", name="Create link").click()
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#toast")).to_have_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    check_looks(page, "user-link")
    page.get_by_role("link", name="Done").click()
    check_looks(page, "users")

    admins_cookies = page.context.cookies()
    page.context.clear_cookies()
    page.goto(link)
    check_looks(page, "join")
    page.get_by_label("Username").fill("grace")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.locator("summary.who").click()
    page.get_by_role("link", name="Change password").click()
    check_looks(page, "password")

    page.context.add_cookies(admins_cookies)
    page.open("/users/")
    page.get_by_role("link", name="grace").click()
    expect(page.get_by_role("radio", name="Compliance")).to_be_checked()
    page.get_by_role("radio", name="Viewer").check()
    page.get_by_role("button", name="Save role").click()
    expect(page.get_by_text("The role is saved")).to_be_visible()
    check_looks(page, "user")
    page.get_by_role("button", name="Deactivate").click()
    expect(page.get_by_role("button", name="Reactivate")).to_be_visible()
    assert User.objects.filter(username="grace", role=Role.VIEWER, is_active=False).exists()


def test_a_compliance_officer_filters_the_log_and_exports_it(page, editor, workspace, store):
    page.open("/audit/")
    check_looks(page, "audit-empty")
    memory = workspace.create_memory(store, "/customers/acme.md", "old")
    long = workspace.create_memory(workspace.create_store(LONG)["id"], f"/{LONG}/{LONG}.md", "text")
    synced()
    submit(editor, editor.get(url_of(memory, "edit/")), content="new")
    editor.get(url_of(long))
    audit_log.record(
        audit_log.ANONYMOUS, "sign_in", outcome="locked", target=editor.user.actor, detail="password"
    )
    audit_log.record("system:root", "export", outcome="started", store_id="memstore_01Gone")
    audit_log.record(f"system:{LONG}", "erasure", outcome="incomplete", reference=LONG[:100])
    audit_log.record("system:root", "redact", store_id=store, memory_id=memory["id"], reference="DSR-41")
    page.reload()
    check_looks(page, "audit")
    page.get_by_label("Reference", exact=True).fill("DSR-41")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    assert "DSR" not in page.url
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [(row["action"], row["reference"]) for row in csv.DictReader(file)] == [("redact", "DSR-41")]


def test_a_locked_out_person_is_told_what_to_do(site, tab):
    tab.goto(f"{site}/accounts/login/")
    tab.get_by_label("Username").fill("ada")
    for _ in range(5):
        tab.get_by_label("Password").fill("a wrong guess")
        with tab.expect_navigation():
            tab.keyboard.press("Enter")
    expect(tab.get_by_role("main")).to_contain_text("for up to 10 min")
    check_looks(tab, "locked")
    assert "429" in tab.errors.pop()


def test_typing_a_search_keeps_a_login_alive_and_polling_does_not(page, monkeypatch):
    monkeypatch.setattr(middleware, "_EXTEND_EVERY_SECONDS", 0)
    page.open("/sync/")
    ends = Session.objects.get().expire_date
    with page.expect_response(lambda response: "hx-request" in response.request.headers):
        pass
    assert Session.objects.get().expire_date == ends
    page.open("/search/")
    settle(page)
    ends = Session.objects.get().expire_date
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.locator("[data-search]").press_sequentially("ab")
    assert Session.objects.get().expire_date > ends


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_single_sign_on_passes_the_content_security_policy(tab, tmp_path):
    with identity_provider() as provider:
        settings = provider.settings | {"CONSOLE_OIDC_ADMIN_GROUPS": "ops"}
        tab.request.put(f"{provider.url}/users/ada", data={"groups": ["ops"]})
        # The provider's own page asks other sites for its styles.
        tab.route(re.compile("^https://"), lambda route: route.fulfill(body=""))
        with processes.serving(tmp_path, settings) as serve:
            tab.goto(f"{serve.url}/users/")
            check_looks(tab, "login-sso")
            tab.get_by_role("button", name="Continue with Example ID").click()
            tab.locator("input[name=sub]").fill("ada")
            tab.keyboard.press("Enter")
            expect(tab.get_by_role("row", name="ada")).to_contain_text("Admin from groups")
            tab.wait_for_load_state("networkidle")


def test_typing_keeps_a_login_alive(page, store, monkeypatch):
    monkeypatch.setattr(middleware, "_EXTEND_EVERY_SECONDS", 0)
    synced()
    page.clock.install()
    page.open(f"/stores/{store}/memories/new/")
    ends = Session.objects.get().expire_date
    page.clock.fast_forward(60_000)
    with page.expect_response("**/accounts/active/"):
        page.locator("textarea[name=content]").press_sequentially("a long draft")
    assert Session.objects.get().expire_date > ends
