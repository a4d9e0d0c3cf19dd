from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import console.models.people

_SQLITE_REFUSAL = "BEGIN SELECT RAISE(ABORT, 'The audit log is append-only.'); END"
_APPEND_ONLY = {
    "sqlite": [
        f"CREATE TRIGGER audit_no_update BEFORE UPDATE ON console_auditevent {_SQLITE_REFUSAL}",
        f"CREATE TRIGGER audit_no_delete BEFORE DELETE ON console_auditevent {_SQLITE_REFUSAL}",
        # INSERT OR REPLACE deletes a row without firing the trigger above.
        "CREATE TRIGGER audit_no_replace BEFORE INSERT ON console_auditevent "
        f"WHEN EXISTS (SELECT 1 FROM console_auditevent WHERE id = NEW.id) {_SQLITE_REFUSAL}",
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION console_audit_refuse() RETURNS trigger LANGUAGE plpgsql AS "
        "$$ BEGIN RAISE restrict_violation USING MESSAGE = 'The audit log is append-only.'; END $$",
        "CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON console_auditevent "
        "FOR EACH STATEMENT EXECUTE FUNCTION console_audit_refuse()",
    ],
}


def make_audit_log_append_only(apps: Any, schema_editor: Any) -> None:
    for statement in _APPEND_ONLY[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [
        ("console", "0002_review"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="auditevent",
            name="console_aud_actor_5710ae_idx",
        ),
        migrations.RemoveIndex(
            model_name="auditevent",
            name="console_aud_action_a21d5e_idx",
        ),
        migrations.RemoveIndex(
            model_name="auditevent",
            name="console_aud_store_i_07e3c4_idx",
        ),
        migrations.RemoveField(
            model_name="user",
            name="last_login",
        ),
        migrations.AddField(
            model_name="auditevent",
            name="detail",
            field=models.CharField(default="", max_length=40),
        ),
        migrations.AddField(
            model_name="auditevent",
            name="step_id",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="invitation",
            name="issuer",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="note",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="user",
            name="follows_groups",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="login_epoch",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="user",
            name="sso_identity",
            field=models.CharField(max_length=64, null=True, blank=True, unique=True),
        ),
        migrations.AlterField(
            model_name="user",
            name="username",
            field=models.CharField(
                max_length=150, unique=True, validators=[console.models.people.validate_name]
            ),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(fields=["actor", "at", "action", "store_id"], name="audit_by_actor"),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(fields=["action", "at", "actor", "store_id"], name="audit_by_action"),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(fields=["store_id", "at", "actor", "action"], name="audit_by_store"),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(
                fields=["reference", "at", "actor", "action", "store_id"], name="audit_by_reference"
            ),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(
                condition=models.Q(("step_id__isnull", False)), fields=["step_id"], name="audit_by_step"
            ),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(
                condition=models.Q(("action", "sign_in")), fields=["actor", "at"], name="audit_sign_ins"
            ),
        ),
        migrations.RunPython(make_audit_log_append_only, hints={"model_name": "auditevent"}),
    ]
