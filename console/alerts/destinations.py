"""The places that `CONSOLE_NOTIFY_URLS` names. Their URLs hold secrets, and never leave this module."""

import logging
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from apprise import Apprise

# Commas belong to a URL, unless another URL follows.
_SEPARATOR = re.compile(r",?\s+|,(?=[A-Za-z][\w+]*://)")
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Destination:
    # Its place in the setting, from 1.
    number: int
    _url: str = field(repr=False)

    @property
    def key(self) -> str:
        return salted_hmac("console.alerts", self._url, algorithm="sha256").hexdigest()[:32]

    def service(self) -> str:
        """Such as "Slack". Empty if Apprise cannot read the URL."""
        return next((str(service.service_name) for service in self._client()), "")

    def send(self, title: str, body: str) -> bool:
        client = self._client()
        if not client:
            return False
        return bool(
            client.notify(body, title, notify_type="warning", body_format="text", timeout=_TIMEOUT_SECONDS)
        )

    def _client(self) -> "Apprise":
        # Its messages quote URLs and replies, at every level.
        logging.getLogger("apprise").disabled = True
        # Imported only now, as loading it would slow every command's start.
        from apprise import Apprise, AppriseAsset

        asset = AppriseAsset(
            app_id="Memory Console", app_desc="Memory Console", image_url_mask="", image_url_logo=""
        )
        client = Apprise(asset=asset)
        service = Apprise.instantiate(self._url, asset=asset)
        if service:
            client.add(service)
        return client


def configured() -> list[Destination]:
    urls = dict.fromkeys(url.strip("\"'") for url in _SEPARATOR.split(settings.CONSOLE_NOTIFY_URLS))
    return [Destination(number, url) for number, url in enumerate(filter(None, urls), start=1)]
