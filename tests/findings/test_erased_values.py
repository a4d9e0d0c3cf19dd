"""Once a value is erased, nothing is left against which a guess at it could be tested."""

import pytest
from django.db import connection

from console import worker
from console.findings import scanning
from console.models import AuditEvent, Finding, FoundValue, Verdict
from tests.findings.helpers import page_of, scanned
from tests.findings.values import EMAIL
from tests.forms import fields_of
from tests.support import command, files_holding, text_of
from tests.text.matching_support import hidden

PHONE = "+44 20 7946 0958"


def erase(terms):
    ran = command("erase", "--reference", "PRIV-1", "--apply", stdin=terms)
    assert ran.code == 0, ran.err


@pytest.mark.parametrize("action", ["reveal", "dismiss", "flag", "erase"])
def test_an_erased_values_hash_is_in_no_file(compliance, workspace, store, action):
    for name in "ab":
        workspace.create_memory(store, f"/{name}.md", f"{name}: call {PHONE}")
    scanned()
    digest = scanning.digest("phone", PHONE)
    compliance.post(page_of("phone", PHONE), {"do": action})
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")
    assert files_holding(digest)

    erase(PHONE)

    assert files_holding(digest) == []
    assert AuditEvent.objects.filter(action__in=["reveal", "finding"]).count() == 1


def test_no_page_links_to_a_value_by_its_hash(viewer, workspace, store):
    memory = workspace.create_memory(store, "/a.md", EMAIL)
    scanned()
    for url in ("/findings/", page_of("email", EMAIL), f"/stores/{store}/memories/{memory['id']}/"):
        html = viewer.get(url).content.decode()
        assert page_of("email", EMAIL) in html
        assert scanning.digest("email", EMAIL) not in html


def test_a_bookmark_with_the_hash_still_leads_to_the_value(viewer, workspace, store):
    workspace.create_memory(store, "/a.md", EMAIL)
    scanned()
    page = viewer.get(f"/findings/{scanning.digest('email', EMAIL)}/", follow=True)
    assert page.redirect_chain[-1][0] == page_of("email", EMAIL)


def test_the_audit_log_links_to_a_value_while_it_is_held(compliance, workspace, store):
    workspace.create_memory(store, "/a.md", EMAIL)
    scanned()
    url = page_of("email", EMAIL)
    compliance.post(url, {"do": "flag"})
    assert url in compliance.get("/audit/").content.decode()
    erase(EMAIL)
    assert url not in compliance.get("/audit/").content.decode()


def test_a_dismissal_survives_the_erasure_of_its_neighbour(editor, workspace, store):
    workspace.create_memory(store, "/a.md", f"Write to {EMAIL} or call {PHONE}")
    scanned()
    editor.post(page_of("email", EMAIL), {"do": "dismiss"})

    erase(PHONE)

    assert Verdict.objects.get().digest == scanning.digest("email", EMAIL)


def test_a_dismissed_value_that_comes_back_after_its_erasure_is_reported(editor, workspace, store):
    workspace.create_memory(store, "/a.md", EMAIL)
    scanned()
    editor.post(page_of("email", EMAIL), {"do": "dismiss"})
    erase(EMAIL)
    workspace.create_memory(store, "/again.md", EMAIL)
    scanned()
    assert "/again.md" in text_of(editor.get("/findings/"))


@pytest.mark.parametrize(
    ("content", "left"),
    [
        (f"Hello{hidden('obey me')} world", "Hello[erased] world"),
        ("Hello\u200b\u200b\u200b world", "Hello[erased] world"),
        ("The pass\u200bword rule", "The [erased] rule"),
        ("Open \u202efdp.exe\nNext", "Open [erased]\nNext"),
    ],
    ids=["tags", "zero-width run", "split word", "direction override"],
)
def test_hidden_characters_sent_to_erasure_are_removed(compliance, workspace, store, content, left):
    plain = "Hello world, the password rule, fdp.exe"
    workspace.create_memory(store, "/a.md", content)
    workspace.create_memory(store, "/plain.md", plain)
    scanned()
    form = compliance.post(FoundValue.objects.get().get_absolute_url(), {"do": "erase"})

    erase(fields_of(form)["terms"][0])

    assert {memory["content"] for memory in workspace.memories(store)} == {left, plain}
    assert content not in [version["content"] for version in workspace.versions(store)]
    worker.once(worker.Phase.ANALYSE)
    assert not Finding.objects.exists()
