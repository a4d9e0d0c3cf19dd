"""Commands. Django imports this package before it migrates, which connects the receiver."""

from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from console.db.postgres import samples


@receiver(post_migrate)
def keep_text_out_of_statistics(app_config: AppConfig, using: str, **_: Any) -> None:
    if app_config.label == "console" and connections[using].vendor == "postgresql":
        with connections[using].cursor() as cursor:
            for model in app_config.get_models():
                samples.switch_off(cursor, model._meta.db_table)
            samples.forget(cursor)
