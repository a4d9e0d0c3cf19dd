import logging
import subprocess
import sys
from datetime import timedelta

import pytest
from django.db.models import F

from console import worker
from console.alerts import destinations, sending
from console.alerts.services import Kind, raise_alert
from console.models import Alert, AuditEvent, Delivery
from tests import processes
from tests.alerts import listeners
from tests.findings.values import token
from tests.support import submit, text_of


def full_store(key):
    raise_alert(Kind.STORE_FULL, key=key, link=f"/stores/{key}/", list_link="/stores/health/")


def tick(seconds=0):
    """One round of the background job, so many seconds later."""
    span = timedelta(seconds=seconds)
    Alert.objects.update(**{name: F(name) - span for name in ("raised_at", "grown_at", "released_at")})
    Delivery.objects.update(tried_at=F("tried_at") - span)
    sending.release(at_once=False)
    sending.deliver(at_once=False)


def test_a_leaked_token_is_told_once_by_http_and_mail_without_text_path_or_name(
    hook, mail, viewer, workspace, settings
):
    settings.CONSOLE_PUBLIC_URL = "http://localhost:8000"
    store = workspace.create_store("Ann Lee")["id"]
    workspace.create_memory(store, "/payroll.md", f"Deploy with {token(1)}")
    worker.once()
    workspace.create_memory(store, "/copy.md", f"Again {token(1)}")
    worker.once()
    [posted] = hook.messages
    link = Alert.objects.get().link
    assert posted.endswith(f"\n1 new finding needs attention (Secret): http://localhost:8000{link}")
    # One mail for each of the two recipients.
    assert [message.splitlines() for message in mail.messages] == [posted.splitlines()] * 2
    assert not any(word in posted for word in ("Ann", "payroll", "ghp_", "Deploy"))
    assert "GitHub token" in text_of(viewer.get(link))


def test_a_failing_destination_is_retried_alone_and_then_gets_one_message(hook, mail, admin):
    hook.accepts = False
    full_store("a")
    tick(11)
    tick(5)
    assert hook.attempts == 1
    assert "Could not be sent" in text_of(admin.get("/alerts/"))
    raise_alert(Kind.UNFINISHED, key="p", link="/unfinished/")
    tick(11)
    assert hook.attempts == 2
    hook.accepts = True
    tick(600)
    tick(600)
    [message] = hook.messages
    assert "1 store is nearly full: /stores/a/" in message
    assert "1 piece of work was left unfinished: /unfinished/" in message
    assert len(mail.messages) == 4
    assert "Could not be sent" not in text_of(admin.get("/alerts/"))


def test_a_burst_is_one_message_and_a_long_one_is_not_held_back(hook):
    for key in "abcd":
        full_store(key)
        tick(9)
    assert hook.messages == []
    full_store("e")
    tick(9)
    number = Alert.objects.get().id
    assert hook.messages == [
        f"Memory Console: 5 stores are nearly full\nAlert {number}\n5 stores are nearly full: /stores/health/"
    ]
    full_store("f")
    tick(20)
    assert len(hook.messages) == 1
    tick(30)
    assert len(hook.messages) == 2


def test_a_repeat_can_be_told_from_a_new_alert_with_the_same_words(hook):
    raise_alert(Kind.UNFINISHED, key="first", link="/unfinished/")
    tick(60)
    # As if the console was killed before it could note that the message had arrived.
    Delivery.objects.update(state=Delivery.State.WAITING)
    tick(60)
    raise_alert(Kind.UNFINISHED, key="second", link="/unfinished/")
    tick(60)
    first, repeat, second = hook.messages
    assert first == repeat != second


def test_a_corrected_url_gets_what_it_missed_but_no_old_news(hook, settings):
    settings.CONSOLE_NOTIFY_URLS = "jsn://127.0.0.1/typo"
    full_store("old")
    tick(11)
    tick(2 * 86400)
    full_store("new")
    tick(11)
    settings.CONSOLE_NOTIFY_URLS = hook.url
    worker.once(worker.Phase.TIDY)
    [message] = hook.messages
    assert message.endswith("1 store is nearly full: /stores/new/")


def test_an_alert_outlives_the_process_that_could_not_send_it(hook, sandbox, workspace, store, tmp_path):
    workspace.create_memory(store, "/a.md", token(1))
    settings = processes.connected(sandbox) | {"CONSOLE_NOTIFY_URLS": hook.url}
    assert processes.run(tmp_path, "sync", settings=settings).returncode == 0
    for accepts, received in ((False, 0), (True, 1), (True, 1)):
        hook.accepts = accepts
        ran = processes.run(tmp_path, "worker", "--once", settings=settings)
        assert listeners.SECRET not in ran.stdout + ran.stderr
        assert len(hook.messages) == received
    assert hook.attempts == 2


def test_the_test_button_reports_on_each_destination_and_no_url_reaches_a_page_or_log(
    hook, mail, admin, settings, caplog
):
    caplog.set_level(logging.NOTSET)
    settings.CONSOLE_NOTIFY_URLS += f" nonsense://{listeners.SECRET} {listeners.SECRET}"
    hook.accepts = False
    full_store("a")
    tick(11)
    page = submit(admin, admin.get("/alerts/settings/"))
    said = text_of(page)
    assert "Destination 1 did not take the test alert" in said
    assert "Destination 2 took the test alert" in said
    assert "Destination 3 Not a URL that Apprise can read" in said
    assert "This is a test" in mail.messages[-1]
    assert "Destination 1 did not take an alert" in caplog.text
    assert listeners.SECRET not in page.content.decode() + caplog.text
    assert AuditEvent.objects.filter(action="test_alert").count() == 1


@pytest.mark.parametrize("gap", [" ", "\n", ", ", ",", "\r\n  "])
def test_urls_are_read_however_they_are_separated(settings, gap):
    first = "mailto://127.0.0.1?to=a@example.org,b@example.org"
    settings.CONSOLE_NOTIFY_URLS = f"{first} json://127.0.0.1/x"
    expected = destinations.configured()
    settings.CONSOLE_NOTIFY_URLS = gap.join([first, "json://127.0.0.1/x", first])
    assert len(expected) == 2
    assert destinations.configured() == expected


def test_apprise_is_not_loaded_at_start_up(tmp_path):
    code = (
        "import sys, django; django.setup(); from django.urls import reverse; reverse('alerts');"
        "sys.exit('apprise' in sys.modules)"
    )
    environment = processes.environment(tmp_path, DJANGO_SETTINGS_MODULE="console.settings")
    environment["PYTHONPATH"] = str(processes.MANAGE.parent)
    assert subprocess.run([sys.executable, "-c", code], env=environment, cwd=tmp_path).returncode == 0


def test_people_see_the_alerts_they_can_open_and_marking_spares_what_came_later(viewer, editor, compliance):
    full_store("a")
    raise_alert(Kind.REAPPEARED, key="c", link="/erasures/")
    assert "erased person" not in text_of(viewer.get("/alerts/"))
    assert "Alerts 1" in text_of(viewer.get("/stores/"))
    assert "Alerts 2" in text_of(compliance.get("/stores/"))
    shown_at = editor.get("/alerts/").context["shown_at"]
    raise_alert(Kind.UNFINISHED, key="p", link="/unfinished/")
    editor.post("/alerts/seen/", {"up_to": shown_at})
    assert set(Alert.objects.filter(seen_at=None).values_list("kind", flat=True)) == {
        "reappeared",
        "unfinished",
    }
