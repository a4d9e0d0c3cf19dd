import pytest

from console.alerts.raising import forget
from console.alerts.services import Kind, raise_alert
from console.models import Alert

pytestmark = pytest.mark.django_db(databases="__all__")


def test_a_cause_is_alerted_once_until_it_is_forgotten():
    assert raise_alert(Kind.STORE_FULL, key="a", link="/stores/a/")
    assert not raise_alert(Kind.STORE_FULL, key="a", link="/stores/a/")
    assert Alert.objects.get().count == 1
    forget(Kind.STORE_FULL, ["a"])
    assert raise_alert(Kind.STORE_FULL, key="a", link="/stores/a/")


def test_a_burst_becomes_one_alert_that_leads_to_the_list():
    for key in "abc":
        raise_alert(Kind.REQUEST_DUE, key=key, link=f"/erasures/{key}/", list_link="/erasures/")
    alert = Alert.objects.get()
    assert (alert.count, alert.link) == (3, "/erasures/")


@pytest.mark.parametrize("link", ["//elsewhere/", "https://elsewhere/", "/search/?q=Ann Lee", ""])
def test_a_link_is_a_page_of_the_console_and_a_refused_one_uses_up_no_key(link):
    with pytest.raises(ValueError):
        raise_alert(Kind.REAPPEARED, key="a", link=link)
    assert not Alert.objects.exists()
    assert raise_alert(Kind.REAPPEARED, key="a", link="/erasures/a/")
