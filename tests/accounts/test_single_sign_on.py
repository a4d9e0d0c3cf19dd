"""`serve` as a process, against a real provider."""

import json
import re
import subprocess
import sys

import pytest
import requests

from tests import processes
from tests.accounts.provider import identity_provider
from tests.support import PASSWORD, files_holding

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


class Visitor(requests.Session):
    def __init__(self, console):
        super().__init__()
        self.trust_env, self.console = False, console
        self.open("/accounts/login/")

    def open(self, path):
        return self.get(self.console.url + path)

    def submit(self, path, **fields):
        return self.post(self.console.url + path, fields | {"csrfmiddlewaretoken": self.cookies["csrftoken"]})

    def callback_for(self, sub, then="/accounts/password/", **claims):
        self.put(f"{self.console.provider.url}/users/{sub}", json=claims)
        asked = self.submit("/accounts/sso/", next=then)
        return self.post(asked.url, {"sub": sub}, allow_redirects=False).headers["Location"]

    def sign_in(self, sub, **claims):
        self.landed = self.get(self.callback_for(sub, **claims))
        return self

    @property
    def role(self):
        pages = {"admin": "/users/", "compliance": "/audit/", "editor": "/stores/new/", "viewer": "/search/"}
        for role, path in pages.items():
            if (status := self.get(self.console.url + path, allow_redirects=False).status_code) != 403:
                return role if status == 200 else "signed out"
        return "none"

    def change(self, name, **fields):
        path = re.search(rf'href="(/users/\d+/)"><bdi>{name}<', self.open("/users/").text)[1]
        return self.submit(path, **fields)


@pytest.fixture(scope="module")
def console(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sso")
    groups = {"CONSOLE_OIDC_EDITOR_GROUPS": "on call, support", "CONSOLE_OIDC_COMPLIANCE_GROUPS": "legal"}
    with identity_provider() as provider, processes.serving(folder, provider.settings | groups) as process:
        process.provider, process.folder, process.admin = provider, folder, Visitor(process)
        link = re.search(r"/accounts/join/\S+", process.stdout.readline())[0]
        process.admin.submit(link, username="ada@example.com", password1=PASSWORD, password2=PASSWORD)
        yield process


def test_a_new_person_has_no_access_until_an_admin_grants_a_role_which_then_stays(console):
    grace = Visitor(console).sign_in("1", preferred_username="grace", groups=["sales"])
    assert "You use single sign-on" in grace.landed.text
    assert grace.role == "none"
    console.admin.change("grace", role="viewer")
    assert grace.role == "viewer"
    again = Visitor(console).sign_in("1", preferred_username="renamed", groups=["legal"])
    assert again.role == "viewer"
    console.admin.change("grace", role="groups")
    assert again.role == "signed out"
    assert Visitor(console).sign_in("1", groups=["legal"]).role == "compliance"


def test_a_role_from_groups_follows_them_and_goes_with_the_claim(console):
    first = Visitor(console).sign_in("2", groups=["support", "legal"])
    assert first.role == "compliance"
    assert Visitor(console).sign_in("2", groups="on call").role == "editor"
    assert Visitor(console).sign_in("2").role == first.role == "none"
    rows = console.admin.open("/audit/export/?format=jsonl&action=role_from_groups").text.splitlines()
    details = [row["detail"] for row in map(json.loads, rows) if row["person"] == "2"]
    assert details == ["compliance", "editor", "no access"]


def test_the_same_name_and_address_do_not_take_over_a_local_account(console):
    claims = {"preferred_username": "ADA@example.com", "email": "ada@example.com", "email_verified": True}
    namesake = Visitor(console).sign_in("3", **claims)
    assert namesake.role == "none"
    assert "ADA@example.com-2" in namesake.landed.text
    assert (
        "Only an active user who signs in with a password"
        in console.admin.change("ADA[^<]+", do="reset").text
    )


def test_a_deactivated_person_cannot_come_back_through_the_provider(console):
    leaver = Visitor(console).sign_in("4", preferred_username="leaver", groups=["legal"])
    console.admin.change("leaver", do="deactivate")
    again = Visitor(console).sign_in("4", groups=["legal"])
    assert "deactivated" in again.landed.text
    assert leaver.role == again.role == "signed out"


def test_a_code_is_useless_in_another_browser_and_a_second_time(console):
    owner, other = Visitor(console), Visitor(console)
    callback = owner.callback_for("5", then="https://elsewhere.example/", groups=["legal"])
    assert "began in another browser" in other.get(callback).text
    assert owner.get(callback, allow_redirects=False).headers["Location"] == "/stores/"
    assert owner.get(callback).status_code == 403
    assert (owner.role, other.role) == ("compliance", "signed out")


def test_no_token_is_kept(console):
    Visitor(console).sign_in("6", email="six@example.com")
    assert len(console.provider.tokens) >= 3
    for token in console.provider.tokens[-3:]:
        assert files_holding(token, console.folder) == []


def test_saying_no_at_the_provider_gives_a_plain_page(console):
    visitor = Visitor(console)
    assert (
        "did not sign you in" in visitor.post(visitor.submit("/accounts/sso/").url, {"action": "deny"}).text
    )


@pytest.mark.parametrize(
    ("path", "answer", "said"),
    [
        ("/.well-known/openid-configuration", ("<html>", 200), "could not be reached"),
        ("/oauth2/token", ({"error": "invalid_client"}, 401), "check the client id and secret"),
        ("/userinfo", ("", 503), "could not be reached"),
        ("/userinfo", ({"sub": "someone else"}, 200), "was not accepted"),
    ],
)
def test_a_failing_provider_signs_nobody_in_and_gives_a_plain_page(console, monkeypatch, path, answer, said):
    visitor = Visitor(console)
    callback = visitor.callback_for("7", groups=["legal"])
    monkeypatch.setitem(console.provider.broken, path, answer)
    assert said in visitor.get(callback).text
    assert visitor.submit("/accounts/sso/").status_code < 500
    assert visitor.role == "signed out"


def test_the_console_loads_every_page_module_without_the_extra(tmp_path):
    script = "import sys; sys.modules.update(allauth=None, jwt=None); from console.cli import main; main()"
    env = processes.environment(tmp_path, PYTHONPATH=processes.MANAGE.parent)
    assert subprocess.run([sys.executable, "-c", script, "check"], cwd=tmp_path, env=env).returncode == 0


def test_each_failure_reaches_the_log_with_the_providers_code_and_none_of_its_words(console, monkeypatch):
    log = console.folder / "serve.log"
    before = len(log.read_text())
    visitor = Visitor(console)
    visitor.post(visitor.submit("/accounts/sso/").url, {"action": "deny"})
    refusal = {"error": "invalid_client", "error_description": "hush-4471"}
    for path, answer in [("/userinfo", ({"sub": "else"}, 200)), ("/oauth2/token", (refusal, 401))]:
        monkeypatch.setitem(console.provider.broken, path, answer)
        visitor.get(visitor.callback_for("8"))
    denied, mismatched, refused = log.read_text()[before:].splitlines()
    assert "access_denied" in denied
    assert "different people" in mismatched
    assert "invalid_client" in refused
    assert "hush-4471" not in refused
