"""What the sign-in throttle counts failures by."""

import ipaddress
from collections.abc import Mapping

from axes.models import AccessAttempt
from axes.utils import reset
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from console.models import User
from console.models.people import fold_name

# Across all names. An office shares one address, so this is well above the limit for one name.
FAILURES_PER_ADDRESS = 30


def _hashed(name: str) -> str:
    """People type passwords into the name field, so it is never stored."""
    return salted_hmac("throttle", fold_name(name).encode(errors="replace"), algorithm="sha256").hexdigest()


def name_key(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    return _hashed((credentials or request.POST).get("username") or "")


def address_key(request: HttpRequest) -> str:
    """The peer's address, which the server replaces with a trusted proxy's word for it."""
    try:
        address = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return "0.0.0.0"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    # One IPv6 client has a whole /64 to choose from.
    return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))


def address_is_locked(request: HttpRequest) -> bool:
    recent = AccessAttempt.objects.filter(
        ip_address=address_key(request), attempt_time__gt=timezone.now() - settings.AXES_COOLOFF_TIME
    )
    failures: int = recent.aggregate(total=Sum("failures_since_start", default=0))["total"]
    return failures >= FAILURES_PER_ADDRESS


def forgive(user: User) -> None:
    reset(username=_hashed(user.username))
