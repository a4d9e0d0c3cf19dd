from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def rename_the_marker(apps: Any, schema_editor: Any) -> None:
    steps = apps.get_model("console", "Step").objects.using(schema_editor.connection.alias)
    steps.filter(action="erase").update(action="replan")


class Migration(migrations.Migration):
    dependencies = [
        ("console", "0002_append_only_audit_log"),
    ]

    operations = [
        migrations.CreateModel(
            name="Leftover",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("store_id", models.CharField(default="", max_length=100)),
                ("memory_id", models.CharField(default="", max_length=100)),
                ("version_id", models.CharField(default="", max_length=100)),
                ("reason", models.TextField()),
                ("of_step", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="plan",
            name="resume_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="plan",
            name="subject",
            field=models.CharField(default="", max_length=200),
        ),
        migrations.AddField(
            model_name="plan",
            name="unfinished",
            field=models.BooleanField(db_index=True, default=False),
        ),
        migrations.AddField(
            model_name="plan",
            name="waiting_reason",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="plan",
            name="waiting_since",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="step",
            name="group",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="step",
            name="puts_back",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="step",
            name="transform",
            field=models.CharField(default="", max_length=40),
        ),
        migrations.AlterField(
            model_name="step",
            name="action",
            field=models.CharField(
                choices=[
                    ("create", "Create"),
                    ("update", "Write a new version"),
                    ("delete", "Delete"),
                    ("redact", "Redact a version"),
                    ("replan", "Work out the changes"),
                    ("create_store", "Create the store"),
                    ("update_store", "Change the store"),
                    ("archive_store", "Archive the store"),
                    ("delete_store", "Delete the store"),
                    ("create_session", "Start a session"),
                    ("start_dream", "Start a dream"),
                    ("cancel_dream", "Cancel the dream"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="step",
            name="state",
            field=models.CharField(
                choices=[
                    ("pending", "Waiting"),
                    ("sent", "Under way"),
                    ("done", "Done"),
                    ("skipped", "Skipped"),
                    ("failed", "Failed"),
                    ("held", "Held back"),
                    ("put_back", "Put back"),
                    ("left_out", "Left out"),
                ],
                default="pending",
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="step",
            index=models.Index(fields=["plan", "group"], name="console_ste_plan_id_9d6ec0_idx"),
        ),
        migrations.AddIndex(
            model_name="step",
            index=models.Index(fields=["base_id"], name="console_ste_base_id_541d40_idx"),
        ),
        migrations.AddField(
            model_name="leftover",
            name="plan",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="leftovers", to="console.plan"
            ),
        ),
        migrations.AddIndex(
            model_name="leftover",
            index=models.Index(fields=["store_id", "memory_id"], name="console_lef_store_i_5f2859_idx"),
        ),
        migrations.RunPython(rename_the_marker, hints={"model_name": "step"}),
    ]
