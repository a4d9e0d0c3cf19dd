from typing import Any

import django.utils.timezone
from django.db import migrations, models


def _link(related_name: str) -> Any:
    return models.OneToOneField(
        db_constraint=False,
        on_delete=models.DO_NOTHING,
        primary_key=True,
        related_name=related_name,
        serialize=False,
        to="console.text",
    )


class Migration(migrations.Migration):
    dependencies = [("console", "0004_bound_workspace")]

    operations = [
        migrations.RenameModel("Attention", "StoreVisit"),
        migrations.RenameModel("ContentForm", "ContentIndex"),
        migrations.RenameModel("PathForm", "PathIndex"),
        # These names are in no table, and SQLite would copy every version to change them.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("version", "content_form", "content_index"),
                migrations.RenameField("version", "path_form", "path_index"),
                migrations.AlterField("contentindex", "text", _link("content_index")),
                migrations.AlterField("pathindex", "text", _link("path_index")),
            ]
        ),
        migrations.CreateModel(
            name="Outage",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("since", models.FloatField()),
                ("failed_at", models.FloatField()),
                ("confirmed", models.BooleanField(default=False)),
                ("check_began_at", models.FloatField(null=True)),
                ("next_check_at", models.FloatField(default=0)),
            ],
        ),
        migrations.AddField(
            "workspace", "key_fingerprint", models.CharField(db_default="", default="", max_length=64)
        ),
        migrations.AddField("workspace", "list_failed_at", models.DateTimeField(null=True)),
        migrations.AddField("workspace", "scrub_due_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "session", "copied_at", models.DateTimeField(default=django.utils.timezone.now, null=True)
        ),
    ]
