import logging
import re

from django.conf import settings
from django.contrib.sessions.models import Session

from console import worker
from console.logs import QuietFormatter
from console.models import AuditEvent, Erasure, Plan, Step
from console.sandbox import Fault
from tests.crawling import crawl
from tests.redacting import redacted
from tests.support import files_holding, submit, synced, url_of, write_versions

MARK = "xyzzy"
_URLS_AND_TITLES = re.compile(
    r'(?:href|action|src|hx-get|hx-post|hx-vals)=(?:"[^"]*"|\'[^\']*\')|<title>.*?</title>'
)
_FORMS = re.compile(r"<form[^>]*>.*?</form>", re.DOTALL)


def test_no_text_path_name_or_term_leaves_the_body_of_a_page(admin, sandbox, workspace, caplog):
    caplog.set_level(logging.WARNING)
    store = workspace.create_store(f"{MARK} store", f"{MARK} about", {MARK: MARK})["id"]
    session = workspace.create_session(title=f"{MARK} title", stores=[store])["id"]
    memory, _ = write_versions(
        workspace,
        store,
        f"/{MARK}/{MARK}.md",
        f"{MARK} one",
        f"[{MARK}](/{MARK}) {MARK}@example.com",
        by=session,
    )
    gone = workspace.create_memory(store, f"/{MARK}-gone.md", MARK)
    synced()
    worker.once()
    pages = [
        submit(admin, admin.get(url_of(gone, "delete/"))),
        admin.post("/search/", {"q": MARK, "history": "on"}, follow=True),
        admin.post("/stores/", {"q": MARK}),
        admin.post(f"/stores/{store}/tree/", {"q": MARK}),
        admin.post(f"/stores/{store}/memories/new/", {"path": f"/{MARK}", "content": MARK}),
        admin.post("/erasures/new/", {"do": "find", "reference": "PRIV-1", "terms": MARK}, follow=True),
    ]
    sandbox.faults.append(Fault("POST", "/redact$", status=400))
    pages.append(redacted(admin, memory, content=f"{MARK} three"))
    worker.once()
    pages += crawl(admin, ["/stores/", *(page.wsgi_request.path for page in pages)])
    pages.append(submit(admin, admin.get(Erasure.objects.get().get_absolute_url()), do="download"))

    assert len(pages) > 40
    outside = [str(call.path) + str(call.query) for call in sandbox.calls] + [caplog.text, str(admin.cookies)]
    for page in pages:
        assert page["Cache-Control"] == "no-store"
        outside += [str(page.headers), str(getattr(page, "redirect_chain", ""))]
        body = page.content.decode(errors="replace") if not page.streaming else ""
        outside += _URLS_AND_TITLES.findall(body)
        assert settings.CONSOLE_API_KEY not in body
        for form in _FORMS.findall(body):
            assert MARK not in form or 'method="post"' in form or not re.search(f'value="[^"]*{MARK}', form)
            assert "<textarea" not in form or 'autocomplete="off"' in form
    outside += [str(row.get_decoded()) for row in Session.objects.all()]
    outside += [str(row) for model in (AuditEvent, Plan, Step) for row in model.objects.values()]
    assert [text for text in outside if MARK in text.lower()] == []
    assert files_holding(settings.CONSOLE_API_KEY) == []


def test_a_log_line_names_an_exception_without_its_message():
    try:
        raise KeyError(MARK)
    except KeyError as error:
        record = logging.makeLogRecord({"msg": "Failed", "exc_info": (KeyError, error, error.__traceback__)})
    line = QuietFormatter().format(record)
    assert line.endswith("KeyError")
    assert MARK not in line
