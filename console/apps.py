from importlib import import_module
from importlib.util import find_spec

from django.apps import AppConfig
from django.conf import settings
from django.core import checks
from django.db.backends.signals import connection_created


class ConsoleConfig(AppConfig):
    name = "console"

    def ready(self) -> None:
        from console.checks import api_settings, misspelt_names, proxy_settings
        from console.db import checkpoints

        connection_created.connect(checkpoints.take_over)
        for check in (api_settings, proxy_settings, misspelt_names):
            checks.register(check, "console")
        for package in ("mirror", "plans", *settings.FEATURES):
            hooks = f"console.{package}.hooks"
            if find_spec(hooks):
                import_module(hooks)
