import csv
import io
import zipfile

import pytest

from console import worker
from console.models import Erasure
from tests.crawling import crawl
from tests.promises.hostile import ESCAPES, MARKUP, TEXT, markup_in
from tests.support import command, submit, synced, text_of, url_of, write_versions


@pytest.fixture
def memory(workspace):
    store = workspace.create_store(MARKUP + "\u202e", TEXT, {MARKUP[:64]: TEXT})["id"]
    session = workspace.create_session(title=MARKUP + ESCAPES, agent_name=MARKUP + ESCAPES, stores=[store])[
        "id"
    ]
    made, _ = write_versions(workspace, store, f"/{MARKUP}/{MARKUP}.md", TEXT, TEXT * 2, by=session)
    workspace.delete_memory(store, workspace.create_memory(store, f"/{MARKUP}.txt", TEXT, by=session)["id"])
    synced()
    worker.once()
    return made


def test_every_page_shows_it_as_text_under_a_strict_policy(admin, memory):
    search = admin.post("/search/", {"q": "hostile", "history": "on"})["Location"]
    admin.post("/erasures/new/", {"do": "find", "reference": "<b>R</b>", "terms": "hostile"})
    worker.once(worker.Phase.CHANGE)
    pages = [page for page in crawl(admin, ["/stores/", search]) if "html" in page["Content-Type"]]
    assert sum("onerror=evil()" in text_of(page) for page in pages) > 25
    for page in pages:
        assert markup_in(page.content.decode()) == [], page.wsgi_request.path
        policy = page["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy


def test_images_show_as_text_and_hidden_characters_are_named(viewer, memory):
    preview = viewer.get(url_of(memory))
    assert "https://evil.example/p.png" in text_of(preview)
    assert "preview hides" in text_of(preview)
    source = viewer.get(url_of(memory, "?tab=source")).content.decode()
    assert "\u202e" not in source
    assert "\x1b" not in source
    assert 'class="invisible"' in source


def test_a_spreadsheet_gets_no_formula(compliance, memory):
    compliance.post("/erasures/new/", {"do": "find", "reference": "R-1", "terms": "hostile"})
    worker.once(worker.Phase.CHANGE)
    download = submit(compliance, compliance.get(Erasure.objects.get().get_absolute_url()), do="download")
    archive = zipfile.ZipFile(io.BytesIO(download.content))
    cells = [
        cell
        for row in csv.reader(io.StringIO(archive.read("matches.csv").decode("utf-8-sig")))
        for cell in row
    ]
    assert [cell for cell in cells if cell.startswith("'=1+1")]
    assert not [cell for cell in cells if cell.startswith("=")]
    assert not [name for name in archive.namelist() if "hostile" in name]


def test_the_terminal_gets_no_escape(memory):
    printed = command("search", stdin="hostile").out
    assert "onerror" in printed
    assert "\u202e" not in printed
    assert "\x1b" not in printed
