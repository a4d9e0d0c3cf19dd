import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import console.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("console", "0013_compare_from_index"),
    ]

    operations = [
        migrations.CreateModel(
            name="Printed",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("memory_id", models.CharField(max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=console.models.fields.new_id, max_length=40, primary_key=True, serialize=False
                    ),
                ),
                ("kind", models.CharField(max_length=40)),
                (
                    "action",
                    models.SmallIntegerField(
                        choices=[(0, "None"), (1, "Expected"), (2, "Report"), (3, "Alert"), (4, "Remove")]
                    ),
                ),
                ("words", console.models.fields.ExactText(default="")),
                ("pattern", console.models.fields.ExactText(default="")),
                ("store_name", console.models.fields.ExactText(default="")),
                ("store_metadata", console.models.fields.ExactText(default="")),
                ("path", console.models.fields.ExactText(default="")),
                ("actor", models.CharField(max_length=200)),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Trouble",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="finding",
            name="finding_by_text",
        ),
        migrations.RemoveIndex(
            model_name="finding",
            name="finding_by_kind",
        ),
        migrations.AddField(
            model_name="finding",
            name="action",
            field=models.SmallIntegerField(
                choices=[(0, "None"), (1, "Expected"), (2, "Report"), (3, "Alert"), (4, "Remove")],
                db_default=2,
                default=2,
            ),
        ),
        migrations.AddField(
            model_name="finding",
            name="removed_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="finding",
            name="stale",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="finding",
            name="to_remove",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="foundvalue",
            name="told",
            field=models.SmallIntegerField(
                choices=[(0, "No"), (1, "In Summary"), (2, "Yes")], db_default=0, db_index=True, default=0
            ),
        ),
        migrations.AddField(
            model_name="scan",
            name="revision",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="store",
            name="session_at",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="workspace",
            name="running_due_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(fields=["text", "kind", "digest", "action"], name="finding_by_text"),
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(fields=["kind", "digest", "text", "action"], name="finding_by_kind"),
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(condition=models.Q(("stale", True)), fields=["id"], name="finding_stale"),
        ),
        migrations.AddIndex(
            model_name="finding",
            index=models.Index(
                condition=models.Q(("to_remove", True)), fields=["id"], name="finding_to_remove"
            ),
        ),
        migrations.AddField(
            model_name="printed",
            name="value",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="console.foundvalue",
            ),
        ),
        migrations.AddConstraint(
            model_name="printed",
            constraint=models.UniqueConstraint(fields=("value", "memory_id"), name="printed_once"),
        ),
    ]
