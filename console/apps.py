from django.apps import AppConfig
from django.core import checks


class ConsoleConfig(AppConfig):
    name = "console"

    def ready(self) -> None:
        from console.checks import api_settings, misspelt_names, proxy_settings

        for check in (api_settings, proxy_settings, misspelt_names):
            checks.register(check, "console")
