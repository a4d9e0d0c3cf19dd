"""Records an alert once for each cause, and gathers a burst into one."""

import re
from collections.abc import Iterable

from django.utils import timezone

from console.alerts.kinds import Kind
from console.db.transactions import write_transaction
from console.models import Alert, AlertKey
from console.thread_pool import batches

_OWN_PAGE = re.compile(r"/(?!/)[\w/?=&-]*", re.ASCII)


def raise_alert(kind: Kind, *, key: str, link: str, count: int = 1, list_link: str = "") -> bool:
    """Raises an alert, unless one of this kind has had this key. Returns whether it did.

    `key` is made of ids, never of text or a hash of text. `link` is a path in the console. When several
    alerts of a kind become one, their counts add up and it leads to `list_link`, or else to the first link.
    It only writes rows, so call it inside the transaction that records the cause.
    """
    # Before the key is used up.
    _check_links(link, list_link)
    with write_transaction():
        _, is_new = AlertKey.objects.get_or_create(kind=kind, key=key)
        if is_new:
            add(kind, count=count, link=link, list_link=list_link)
        return is_new


def add(kind: Kind, *, count: int, link: str, list_link: str = "", about: Iterable[str] = ()) -> None:
    """As `raise_alert`, for a caller that knows what has been alerted. `about` are kinds of finding."""
    _check_links(link, list_link)
    with write_transaction():
        gathering = Alert.objects.filter(kind=kind, released_at=None).first()
        if gathering is None:
            Alert.objects.create(kind=kind, count=count, link=link, about=" ".join(set(about)))
            return
        gathering.count += count
        gathering.about = " ".join({*gathering.about.split(), *about})
        gathering.grown_at = timezone.now()
        gathering.seen_at = None
        if list_link and link != gathering.link:
            gathering.link = list_link
        gathering.save()


def forget(kind: Kind, keys: Iterable[str]) -> None:
    """Lets these causes be alerted again, once they have ended."""
    for batch in batches(keys):
        with write_transaction():
            AlertKey.objects.filter(kind=kind, key__in=batch).delete()


def _check_links(link: str, list_link: str) -> None:
    if not all(_OWN_PAGE.fullmatch(path) for path in (link, list_link or link)):
        raise ValueError("An alert's link is a path in the console, made of ids and fixed words.")
