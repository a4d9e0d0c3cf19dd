"""Which file each table is in.

On SQLite, the rows that even a reading page writes have a file of their own, so that a vacuum or a sync never
makes a page wait.
"""

from typing import Any

from django.conf import settings
from django.db import models


class Router:
    APPS = frozenset({"sessions", "axes"})
    NAMES = frozenset({"auditevent", "bucket", "lease", "attention", "storevisit", "outage"})

    def _alias(self, app_label: str, model_name: str | None) -> str:
        if "ledger" not in settings.DATABASES:
            return "default"
        if app_label in self.APPS or (app_label == "console" and model_name in self.NAMES):
            return "ledger"
        if model_name == "savedsearch":
            return "searches"
        return "default"

    def db_for_read(self, model: type[models.Model], **hints: Any) -> str:
        return self._alias(model._meta.app_label, model._meta.model_name)

    db_for_write = db_for_read

    def allow_migrate(self, db: str, app_label: str, model_name: str | None = None, **hints: Any) -> bool:
        return db == self._alias(app_label, model_name)
