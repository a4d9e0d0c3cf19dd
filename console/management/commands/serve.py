import gc
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress.server import create_server

from console import budget, foreground, worker
from console.accounts import links
from console.api.errors import ApiError
from console.api.transport import is_loopback
from console.management.base import ConsoleCommand, built_in_sandbox
from console.management.running import until_stopped
from console.management.watch_key import require_lasting_watch_key
from console.mirror import store_list
from console.models import Workspace
from console.workspace import sync_status


def _url(host: str, port: int) -> str:
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{port}"


def _proxy_options(host: str) -> dict[str, Any]:
    """Waitress drops the X-Forwarded headers of everyone but the trusted proxy."""
    behind_tls = settings.CONSOLE_PUBLIC_URL.startswith("https:")
    if not (behind_tls or settings.CONSOLE_TRUSTED_PROXY):
        return {}
    return {
        "url_scheme": "https" if behind_tls else "http",
        "trusted_proxy": settings.CONSOLE_TRUSTED_PROXY or ("::1" if ":" in host else "127.0.0.1"),
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }


def _advice_for_a_network() -> str:
    if not settings.CONSOLE_PUBLIC_URL:
        return (
            "Other machines will be refused until CONSOLE_PUBLIC_URL is the address that people type, "
            "such as https://memory.example.com, served by a proxy that does TLS."
        )
    if settings.CONSOLE_PUBLIC_URL.startswith("http:"):
        return "CONSOLE_PUBLIC_URL is not https, so passwords and memory text cross the network unencrypted."
    if not settings.CONSOLE_TRUSTED_PROXY:
        return (
            "If the proxy is on another machine, set CONSOLE_TRUSTED_PROXY to its address. "
            "Until then, the sign-in throttle takes everyone for the proxy."
        )
    return ""


def _load_for_good() -> None:
    """Imports every view, then hides the code from the garbage collector, whose full passes stall a page."""
    reverse("stores")
    gc.freeze()


class Command(ConsoleCommand):
    help = "Runs the web console, its worker and, without an API key, the sandbox."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def run(self, **options: Any) -> None:
        require_lasting_watch_key()
        foreground.switch_threads_sooner()
        server = self._listen(options["host"], options["port"])
        bound = _url(options["host"], getattr(server, "effective_port", options["port"]))
        # Without a public URL, the console answers to no name but loopback's.
        local = bound.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
        url = settings.CONSOLE_PUBLIC_URL or local
        with until_stopped(), built_in_sandbox():
            listening = f" listens on {bound}/," if settings.CONSOLE_PUBLIC_URL else ""
            self.show(f"Memory Console{listening} is at {url}/ and uses {budget.host()}.")
            advice = _advice_for_a_network()
            if advice and not is_loopback(bound):
                self.say(advice)
            link = links.for_first_admin()
            if link:
                self.show(f"Create the first admin with this one-time link: {url}{link}")
            if not Workspace.get().started_at:
                self._announce_first_sync()
            self.stdout.flush()
            _load_for_good()
            worker.start(threading.Event())
            server.run()

    def _listen(self, host: str, port: int) -> Any:
        try:
            return create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                # A page holds one for as long as it waits on the API.
                threads=32,
                ident=None,
                max_request_body_size=settings.REQUEST_BYTES,
                # Past these, waitress would spill memory text into temporary files.
                inbuf_overflow=settings.REQUEST_BYTES + 1,
                outbuf_overflow=settings.REQUEST_BYTES,
                # A download waits for its reader once it is this far ahead.
                outbuf_high_watermark=2**20,
                **_proxy_options(host),
            )
        except (OSError, OverflowError, ValueError) as error:
            raise CommandError(
                f"Cannot listen on {host} port {port}: {error}. Choose another with --port."
            ) from None

    def _announce_first_sync(self) -> None:
        try:
            self.show(f"{budget.host()} has {store_list.count(budget.get_client()):,} stores.")
        except ApiError as error:
            self.show(f"The stores could not be counted. {error}")
        self.show(f"Their text will be copied to {sync_status.place_of_copy()} once an admin presses Start.")
