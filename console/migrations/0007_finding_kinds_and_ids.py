import secrets
from typing import Any

from django.db import migrations, models

# The order in which kinds were numbered.
_KINDS = ("secret", "injection", "hidden", "card", "iban", "ssn", "email", "phone", "ip")


def name_kinds(apps: Any, schema_editor: Any) -> None:
    findings = apps.get_model("console", "Finding").objects
    for rank, kind in enumerate(_KINDS):
        findings.filter(rank=rank).update(kind=kind)


def give_values_ids(apps: Any, schema_editor: Any) -> None:
    FoundValue = apps.get_model("console", "FoundValue")
    digests = apps.get_model("console", "Finding").objects.values_list("digest", flat=True).distinct()
    values = [FoundValue(id=secrets.token_hex(16), digest=digest) for digest in digests]
    FoundValue.objects.bulk_create(values, batch_size=1000)


def owe_scrub(apps: Any, schema_editor: Any) -> None:
    """The scrub drops verdicts on values that are gone, and their traces."""
    apps.get_model("console", "Workspace").objects.update(purges=models.F("purges") + 1)


class Migration(migrations.Migration):
    dependencies = [("console", "0006_audit_indexes")]

    operations = [
        migrations.RemoveIndex("finding", name="console_fin_text_id_f0c736_idx"),
        migrations.RemoveIndex("finding", name="console_fin_rank_2225eb_idx"),
        migrations.AddField(
            "finding", "kind", models.CharField(default="", max_length=40), preserve_default=False
        ),
        migrations.RunPython(name_kinds),
        migrations.RemoveField("finding", "rank"),
        migrations.AlterField("finding", "digest", models.TextField()),
        migrations.AlterField("verdict", "digest", models.TextField(primary_key=True, serialize=False)),
        migrations.AddIndex(
            "finding", models.Index(fields=["text", "kind", "digest"], name="finding_by_text")
        ),
        migrations.AddIndex(
            "finding", models.Index(fields=["kind", "digest", "text"], name="finding_by_kind")
        ),
        migrations.CreateModel(
            name="FoundValue",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("digest", models.TextField()),
            ],
            options={"constraints": [models.UniqueConstraint(fields=("digest",), name="one_id_per_value")]},
        ),
        migrations.RunPython(give_values_ids),
        migrations.RunPython(owe_scrub),
    ]
