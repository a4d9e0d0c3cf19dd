import os
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from console import checks, environment
from console.environment import Environment, oidc

KEY = "made-up_key=7f#3"


@pytest.fixture
def dotenv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {})

    def load(content):
        (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
        return environment.load()

    return load


@pytest.mark.parametrize(
    "content",
    [
        f"CONSOLE_API_KEY={KEY}",
        f"\ufeffCONSOLE_API_KEY={KEY}\r\nOTHER=1\r\n",
        f"# The key\n\n  CONSOLE_API_KEY={KEY}  \n",
        f'export CONSOLE_API_KEY="{KEY}"\n',
        f"CONSOLE_API_KEY='{KEY}'\r",
        f"CONSOLE_API_KEY=\u00a0{KEY}\u00a0",
        f"CONSOLE_API_KEY=old\nCONSOLE_API_KEY={KEY}",
    ],
)
def test_dotenv_as_people_write_it_gives_the_value(dotenv, content):
    assert dotenv(content).text("CONSOLE_API_KEY") == KEY


@pytest.mark.parametrize("value", [r"C:\new\table" + "\\", "$HOME/${x}", "a # b", "it's"])
def test_a_quoted_value_is_literal(dotenv, value):
    assert dotenv(f"CONSOLE_DATA_DIR='{value}'").text("CONSOLE_DATA_DIR") == value


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"# Key\n{KEY}", "Line 2 of .env is not NAME=value"),
        (f"CONSOLE_API_KEY: {KEY}", "Line 1 of .env is not NAME=value"),
        (f'CONSOLE_API_KEY="{KEY}\nCONSOLE_READ_ONLY="on"', "Line 1 of .env"),
        (f"CONSOLE_API_KEY=“{KEY}”", "straight single"),
        (f"CONSOLE_API_KEY = {KEY}", "no space around ="),
        (f"CONSOLE_API_KEY={KEY} # from the vault", "no comment after"),
        ('CONSOLE_DATA_DIR="C:\\users"', "straight single"),
        (f"CONSOLE_API_KEY={KEY}".encode("utf-16"), "not UTF-8"),
        (b"A=1\n" + f"CONSOLE_API_KEY={KEY}".encode("utf-16-le"), "Line 2 of .env"),
        (f"# clé\nCONSOLE_API_KEY={KEY}".encode("cp1252"), "not UTF-8"),
        (f"CONSOLE_API_KEY_FILE={KEY}", "CONSOLE_API_KEY_FILE cannot be read: No such file"),
        (f"CONSOLE_API_KEY={KEY}\nCONSOLE_API_KEY_FILE=.env", "not both"),
    ],
)
def test_a_broken_dotenv_names_the_cause_and_not_the_key(dotenv, content, cause):
    with pytest.raises(ImproperlyConfigured, match=cause) as raised:
        dotenv(content).text("CONSOLE_API_KEY")
    assert "made-up" not in str(raised.value)


def test_the_environment_wins_and_secrets_are_not_copied_into_it(dotenv):
    os.environ["CONSOLE_API_KEY"] = ""
    env = dotenv("CONSOLE_API_KEY_FILE=missing\nCONSOLE_SECRET_KEY=s\nPGSSLMODE=require\nEMPTY=")
    assert env.text("CONSOLE_API_KEY") == ""
    assert [os.environ.get(name) for name in ("CONSOLE_SECRET_KEY", "PGSSLMODE", "EMPTY")] == [
        None,
        "require",
        "",
    ]


def test_a_secret_can_come_from_a_file_but_not_from_an_empty_one(tmp_path):
    env = Environment({"CONSOLE_API_KEY_FILE": str(file := tmp_path / "key")})
    file.write_text(f"\ufeff{KEY}\r\n")
    assert env.text("CONSOLE_API_KEY") == KEY
    file.write_text("\n")
    with pytest.raises(ImproperlyConfigured, match="empty file"):
        env.text("CONSOLE_API_KEY")


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("HTTPS://Memory.Example.com:443/", "https://memory.example.com"),
        ("https://bücher.example:8443", "https://xn--bcher-kva.example:8443"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_the_public_url_is_read_as_a_browser_sends_it(given, origin):
    assert Environment({"URL": given}).origin("URL") == origin


@pytest.mark.parametrize(
    "given",
    ["example.com", "https://example.com/console", "https://*.example.com", "https://a:b", "https://["],
)
def test_a_public_url_that_cannot_work_is_refused(given):
    with pytest.raises(ImproperlyConfigured, match="URL must be a URL with no path"):
        Environment({"URL": given}).origin("URL")


def test_a_public_host_that_every_request_would_fail_on_is_refused():
    with pytest.raises(ImproperlyConfigured, match="cannot have _"):
        Environment({"URL": "https://memory_console.corp"}).origin("URL")


@pytest.mark.parametrize(
    "given",
    [
        "mysql://u:hunter2@h/db",
        "hunter2",
        "postgres://u:hunter2/x@h/db",
        "postgres://u:hunter2@h",
        "postgres://u:12/hunter2@h/db",
        "postgres://u:/hunter2@h/db",
        "sqlite:///:memory:",
        "sqlite:///",
    ],
)
def test_a_bad_database_url_is_refused_without_being_quoted(given):
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL must") as raised:
        Environment({"DATABASE_URL": given}).database("DATABASE_URL")
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"CLIENT_SECRET": "s"}, "needs CONSOLE_OIDC_ISSUER and CONSOLE_OIDC_CLIENT_ID"),
        ({"ISSUER": "http://id.example", "CLIENT_ID": "c"}, "must be an https URL"),
        ({"ISSUER": "https://id.example", "CLIENT_ID": "c"}, r"pip install 'memory-console\[oidc\]'"),
    ],
)
def test_single_sign_on_says_what_it_lacks(monkeypatch, given, said):
    monkeypatch.setitem(sys.modules, "allauth", None)
    with pytest.raises(ImproperlyConfigured, match=said):
        oidc.provider(Environment({f"CONSOLE_OIDC_{name}": value for name, value in given.items()}))


def test_a_misspelt_name_is_pointed_out(settings):
    settings.NAMES_GIVEN = {
        "CONSOLE_READONLY",
        "console_api_key",
        "CONSOLE_API_URL",
        "CONSOLE_COLOURS",
        "PATH",
    }
    assert [warning.msg for warning in checks.misspelt_names()] == [
        "CONSOLE_READONLY is not a setting, and is ignored. Did you mean CONSOLE_READ_ONLY?",
        "console_api_key is not a setting, and is ignored. Did you mean CONSOLE_API_KEY?",
    ]


def test_every_setting_is_documented(settings):
    page = (settings.ASSETS_DIR / "docs" / "configuration.md").read_text()
    assert [name for name in settings.NAMES_KNOWN if f"`{name.removesuffix('_FILE')}`" not in page] == []


@pytest.mark.parametrize("name", ["CONSOLE_DATA_DIR", "CONSOLE_DATA_DIR_FILE"])
def test_a_home_folder_that_is_unknown_is_a_plain_message(name):
    with pytest.raises(ImproperlyConfigured, match=f"{name} starts with ~, but that home folder is unknown"):
        environment.data_folder(Environment({name: "~nosuchuser/data"}))
