from typing import Any

from django.db import migrations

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
    dependencies = [("console", "0001_initial")]
    operations = [migrations.RunPython(make_audit_log_append_only, hints={"model_name": "auditevent"})]
