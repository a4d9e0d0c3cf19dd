"""What a person's preview asks the API, and what it need not."""

from unittest.mock import Mock

import pytest

from console.erasure import hooks, reading
from console.models import Erasure
from console.text import people
from tests.erasure.roeder import (
    REQUEST,
    open_request,
)
from tests.support import (
    submit,
    synced,
    text_of,
    write_burst,
    write_versions,
)


@pytest.mark.parametrize(("titles", "searches"), [([], 1), (["Call with Tobias Röder"], 2)])
def test_a_preview_searches_again_only_if_their_store_had_unknown_sessions(
    compliance, workspace, stores, monkeypatch, titles, searches
):
    case = open_request(compliance).context["case"]
    del case.facts["sessions_read"]
    case.save()
    for title in titles:
        workspace.create_session(title, [stores.own])
    search = Mock(wraps=people.investigate)
    monkeypatch.setattr(people, "investigate", search)

    page = compliance.get(case.get_absolute_url())

    assert search.call_count == searches
    assert [result.session.title for result in page.context["report"].sessions] == titles


def test_a_preview_does_not_ask_again_for_the_sessions_that_its_search_listed(compliance, sandbox, stores):
    submit(compliance, compliance.get("/erasures/new/?type=erase"), do="find", **REQUEST)
    hooks.make_previews(0)
    sandbox.calls.clear()
    assert "Will be erased" in text_of(compliance.get(Erasure.objects.get().get_absolute_url()))
    assert sandbox.calls == []


def test_an_earlier_version_is_shown_only_after_asking_the_api(compliance, workspace, store):
    _, ids = write_versions(
        workspace, store, "/a.md", "Quince for t.roeder@example.org today.\n", "Nothing.\n"
    )
    page = open_request(compliance)
    (card,) = page.context["memories"]
    assert "Quince" not in text_of(page)
    assert "Quince" in text_of(compliance.get(card.place.url))
    workspace.redact(store, ids[0])
    assert "has been redacted" in text_of(compliance.get(card.place.url))


def test_with_many_stores_the_preview_reads_none_of_them(compliance, sandbox, stores, monkeypatch):
    monkeypatch.setattr(reading, "FEW_STORES", 2)
    synced()
    sandbox.calls.clear()
    assert "3 questions" in text_of(open_request(compliance))
    assert [call.path for call in sandbox.calls] == ["/v1/sessions"]


def test_a_preview_sees_a_new_write_without_listing_a_burst_again(admin, sandbox, workspace, store):
    write_burst(workspace, store)
    synced()
    workspace.create_memory(store, "/late.md", "Wrote to t.roeder@example.org.\n")
    sandbox.calls.clear()

    assert "/late.md" in text_of(open_request(admin))
    listings = [call for call in sandbox.calls if call.path.endswith("/memory_versions")]
    assert [call.query for call in listings if "page" in call.query] == []
