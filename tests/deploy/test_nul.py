"""PostgreSQL refuses NUL in text, and text too long for its column."""

import re
from itertools import product

import pytest

from console import budget
from console.mirror import sessions
from console.models import Plan, Store, Version
from tests import postgres
from tests.crawling import crawl
from tests.forms import fields_of
from tests.support import synced, write_versions


@pytest.fixture
def mirrored(workspace):
    store = workspace.create_store("Desk", description="a\0b", metadata={"k\0": "v\0"})["id"]
    session = workspace.create_session(title="run\0", stores=[store])["id"]
    write_versions(workspace, store, "/a.md", "one\0 ada@example.org", "two\0 ada@example.org", by=session)
    synced()
    sessions.catch_up(budget.get_client())


def test_nul_from_the_api_is_kept_exactly(mirrored):
    assert Store.objects.get().texts == ["Desk", "a\0b", "k\0", "v\0"]
    assert {version.content[:4] for version in Version.objects.all()} == {"one\0", "two\0"}


def test_no_field_of_any_form_gives_a_server_error(admin, mirrored):
    pages = [page for page in crawl(admin, ["/stores/"]) if "html" in page["Content-Type"]]
    admin.raise_request_exception = False
    tried, failed = set(), set()
    for page in pages:
        path, fields = page.wsgi_request.path, fields_of(page)
        shape = (re.sub(r"_[A-Za-z0-9]{10,}|\d+", "", path), *fields)
        if shape in tried or path.startswith("/accounts/"):
            continue
        tried.add(shape)
        send = admin.post if fields.pop("csrfmiddlewaretoken", None) else admin.get
        button = dict(re.findall(r'<button[^>]* name="(\w+)" value="([^"]*)"', page.content.decode())[:1])
        filled = {name: values if any(values) else ["word"] for name, values in fields.items()} | button
        for name, typed in product(fields, ("a\0b", "x" * 300)):
            if send(path, filled | {name: typed}).status_code >= 500:
                failed.add((shape[0], name))
    assert (failed, len(tried) > 10) == (set(), True)


@postgres.only
def test_nul_in_other_columns_is_replaced(sandbox):
    Plan.objects.create(kind="a\0", facts={"nul": "\\\0\0", "spelled": "\\u0000"})
    assert Plan.objects.get(kind="a\0").facts == {"nul": "\\\ufffd\ufffd", "spelled": "\\u0000"}
