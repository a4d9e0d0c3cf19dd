"""A real browser on a real server, with the worker running."""

import os
import shutil
import threading

import pytest
from django.core.wsgi import get_wsgi_application
from playwright.sync_api import expect, sync_playwright
from waitress.server import create_server
from waitress.wasyncore import close_all

from console import budget, worker
from console.mirror import sessions
from tests.support import synced

expect.set_options(timeout=30_000)

# A test can click sooner than a person: before the scripts have run, or htmx has taken in new HTML.
# Playwright waits with a click while its target takes no pointer events.
_CLICK_ONLY_WHEN_READY = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { pointer-events: none }");
    document.adoptedStyleSheets = [sheet];
    addEventListener("load", () => sheet.replaceSync(".htmx-added, .htmx-added * { pointer-events: none }"));
}"""


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium on the PATH")
    # Playwright runs an event loop in this thread, which Django takes for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def tab(browser):
    """A page that is not signed in. Any error in the browser's console fails the test."""
    context = browser.new_context(
        viewport={"width": 1360, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.add_init_script(_CLICK_ONLY_WHEN_READY)
    page = context.new_page()
    page.errors = []
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    yield page
    context.close()
    assert page.errors == []


@pytest.fixture
def site(sandbox):
    """The URL of the console."""
    sockets = {}
    server = create_server(get_wsgi_application(), sockets, host="127.0.0.1", port=0)
    stop = threading.Event()
    threads = [*worker.start(stop), threading.Thread(target=server.run, daemon=True)]
    threads[-1].start()
    yield f"http://127.0.0.1:{server.effective_port}"
    stop.set()
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(lambda: close_all(sockets))
    for thread in threads:
        thread.join()


@pytest.fixture
def sample(sandbox):
    """The sample workspace, mirrored. Name it before `page`, so that it is there when the worker starts."""
    sandbox.seed()
    synced()
    sessions.catch_up(budget.get_client())
    return sandbox.workspace


@pytest.fixture
def page(site, admin, tab):
    """A page signed in as an admin. `page.open(path)` goes to a path of the console."""
    cookie = admin.cookies["sessionid"]
    tab.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": site}])
    tab.open = lambda path: tab.goto(site + path)
    return tab
