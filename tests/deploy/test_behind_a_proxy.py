"""`serve` as a process, with this test playing the proxy."""

import re

import pytest
import requests

from console.management.commands import serve
from tests import processes
from tests.support import PASSWORD

PUBLIC = "https://memory.example.com"


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proxied")
    (folder / ".env").write_text(f"# the proxy\r\nCONSOLE_PUBLIC_URL={PUBLIC}/\r\n", encoding="utf-8-sig")
    with processes.serving(folder) as process:
        process.folder, process.link = folder, re.search(r"http\S+", process.stdout.readline())[0]
        yield process


def send(process, path, fields=None, **headers):
    token = "t" * 32
    headers = {"Host": "memory.example.com", "Origin": PUBLIC, "Cookie": f"csrftoken={token}"} | {
        name.replace("_", "-"): value for name, value in headers.items()
    }
    with requests.Session() as http:
        http.trust_env = False
        data = fields and fields | {"csrfmiddlewaretoken": token}
        method = "POST" if fields else "GET"
        return http.request(method, process.url + path, data=data, headers=headers, allow_redirects=False)


def test_the_first_admin_joins_at_the_public_url_and_gets_secure_cookies(proxied):
    assert proxied.link.startswith(f"{PUBLIC}/accounts/join/")
    path = proxied.link.removeprefix(PUBLIC)
    fields = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
    assert send(proxied, path, fields, Origin="https://elsewhere.example").status_code == 403
    # Unless told otherwise, nginx sends its upstream's address as the host.
    joined = send(proxied, path, fields, Host="127.0.0.1")
    assert joined.headers["Location"] == "/stores/"
    assert {cookie.name: cookie.secure for cookie in joined.cookies} == {"sessionid": True, "csrftoken": True}
    assert joined.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"


def test_other_hosts_are_refused_and_plain_http_is_sent_to_https(proxied):
    assert send(proxied, "/accounts/login/").status_code == 200
    assert send(proxied, "/accounts/login/", Host="elsewhere.example").status_code == 400
    assert send(proxied, "/audit/", X_Forwarded_Proto="http").headers["Location"] == f"{PUBLIC}/audit/"


def test_the_throttle_counts_by_the_address_that_the_proxy_saw(proxied):
    def guess(chain):
        fields = {"username": "nobody", "password": "wrong"}
        return send(proxied, "/accounts/login/", fields, X_Forwarded_For=chain).status_code

    assert [guess(f"198.51.100.{n}, 192.0.2.1") for n in range(5)] == [200, 200, 200, 200, 429]
    assert guess("192.0.2.2") == guess("unknown") == 200


def test_the_deployment_check_is_clean(proxied):
    checked = processes.run(proxied.folder, "check", "--deploy", "--fail-level", "WARNING")
    assert checked.returncode == 0, checked.stderr


def test_without_a_public_url_no_proxy_is_believed_and_a_network_address_gets_advice(settings):
    assert serve._proxy_options("0.0.0.0") == {}
    assert "until CONSOLE_PUBLIC_URL is" in serve._advice_for_a_network()
    settings.CONSOLE_PUBLIC_URL = PUBLIC
    assert serve._proxy_options("0.0.0.0")["trusted_proxy"] == "127.0.0.1"
    assert "set CONSOLE_TRUSTED_PROXY" in serve._advice_for_a_network()
