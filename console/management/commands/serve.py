import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from console import accounts, budget, worker
from console.api.errors import ApiError
from console.management.base import ConsoleCommand, built_in_sandbox
from console.management.running import until_stopped
from console.mirror import store_list
from console.models import Workspace
from console.reports import sync_status


class Command(ConsoleCommand):
    help = "Runs the web console, its worker and, without an API key, the sandbox."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def run(self, **options: Any) -> None:
        host, port = options["host"], options["port"]
        server = self._listen(host, port)
        url = f"http://{f'[{host}]' if ':' in host else host}:{getattr(server, 'effective_port', port)}"
        with until_stopped(), built_in_sandbox():
            self.show(f"Memory Console is at {url}/ and uses {budget.host()}.")
            if link := accounts.first_admin_link():
                self.show(f"Create the first admin with this one-time link: {url}{link}")
            if not Workspace.get().started_at:
                self._announce_first_sync()
            self.stdout.flush()
            worker.start(threading.Event())
            server.run()

    def _listen(self, host: str, port: int) -> Any:
        try:
            return create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=16,
                ident=None,
                max_request_body_size=settings.REQUEST_BYTES,
                # Past these, waitress would spill memory text into temporary files.
                inbuf_overflow=settings.REQUEST_BYTES + 1,
                outbuf_overflow=settings.REQUEST_BYTES,
            )
        except (OSError, OverflowError, ValueError) as error:
            raise CommandError(
                f"Cannot listen on {host} port {port}: {error}. Choose another with --port."
            ) from None

    def _announce_first_sync(self) -> None:
        try:
            self.show(f"{budget.host()} has {store_list.count(budget.api()):,} stores.")
        except ApiError as error:
            self.show(f"The stores could not be counted. {error}")
        self.show(f"Their text will be copied to {sync_status.place_of_copy()} once an admin presses Start.")
