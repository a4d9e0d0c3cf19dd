"""The entry point of `manage.py` and `memory-console`."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "console.settings"
    try:
        settings.INSTALLED_APPS  # noqa: B018 - loads the settings, so that a bad one is a plain message
    except ImproperlyConfigured as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    execute_from_command_line()
