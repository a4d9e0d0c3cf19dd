import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import console.models.fields
import console.models.people


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "username",
                    models.CharField(
                        max_length=150, unique=True, validators=[console.models.people.validate_name]
                    ),
                ),
                (
                    "role",
                    models.IntegerField(
                        choices=[
                            (0, "no access"),
                            (1, "viewer"),
                            (2, "editor"),
                            (3, "compliance"),
                            (4, "admin"),
                        ],
                        default=0,
                    ),
                ),
                ("is_active", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("login_epoch", models.IntegerField(default=0)),
                ("sso_identity", models.CharField(blank=True, max_length=64, null=True, unique=True)),
                ("follows_groups", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Attention",
            fields=[
                ("store_id", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Bucket",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("full_at", models.FloatField(default=0)),
                ("minute", models.BigIntegerField(default=0)),
                ("calls", models.IntegerField(default=0)),
                ("calls_before", models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Text",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("key", models.CharField(max_length=80, unique=True)),
                ("is_path", models.BooleanField()),
                ("content", console.models.fields.ExactText()),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("name", models.CharField(max_length=200, primary_key=True, serialize=False)),
                ("token", models.CharField(max_length=40)),
                ("until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="LookBack",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("id", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("path", models.TextField(null=True)),
                ("folder", models.TextField(null=True)),
                ("form", models.TextField(null=True)),
                ("sha", models.CharField(max_length=64, null=True)),
                ("size", models.IntegerField(null=True)),
                ("updated_at", models.DateTimeField()),
                ("deleted_at", models.DateTimeField(null=True)),
                ("deleted_by", models.CharField(default="", max_length=200)),
                ("unsure", models.BooleanField(default=False)),
                ("expired_until", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Plan",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=console.models.fields.new_id, max_length=40, primary_key=True, serialize=False
                    ),
                ),
                ("kind", models.CharField(max_length=40)),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("approved", "Approved"), ("ended", "Ended")],
                        db_index=True,
                        default="draft",
                        max_length=20,
                    ),
                ),
                ("actor", models.CharField(max_length=200)),
                ("reference", models.CharField(default="", max_length=100)),
                ("store_id", models.CharField(default="", max_length=100)),
                ("facts", models.JSONField(default=dict)),
                ("cancelled", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="SavedSearch",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=console.models.fields.new_id, max_length=40, primary_key=True, serialize=False
                    ),
                ),
                ("user_id", models.IntegerField()),
                ("query", console.models.fields.ExactText()),
                ("options", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Scan",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("rules", models.CharField(max_length=40)),
                ("last_text_id", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("title", console.models.fields.ExactText(default="")),
                ("agent_id", models.CharField(default="", max_length=100)),
                ("agent_name", console.models.fields.ExactText(default="")),
                ("status", models.CharField(db_index=True, default="", max_length=40)),
                ("created_at", models.DateTimeField(db_index=True, null=True)),
                ("updated_at", models.DateTimeField(null=True)),
                ("archived_at", models.DateTimeField(null=True)),
                ("gone", models.BooleanField(default=False)),
                ("erased", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Store",
            fields=[
                ("id", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("name", models.TextField()),
                ("description", console.models.fields.ExactText()),
                ("metadata", console.models.fields.ExactJSON()),
                ("form", models.TextField()),
                ("created_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField()),
                ("archived_at", models.DateTimeField(null=True)),
                ("seen_at", models.DateTimeField()),
                ("memory_count", models.IntegerField(default=0)),
                ("last_write_at", models.DateTimeField(null=True)),
                ("exported_at", models.DateTimeField(null=True)),
                ("heads_synced", models.BooleanField(default=False)),
                ("history_synced", models.BooleanField(default=False)),
                ("cursor", models.DateTimeField(null=True)),
                ("caught_up_at", models.DateTimeField(null=True)),
                ("reconciled_at", models.DateTimeField(null=True)),
                ("tried_at", models.DateTimeField(null=True)),
                ("error", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("store_id", models.CharField(max_length=100, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                ("digest", models.CharField(max_length=32, primary_key=True, serialize=False)),
                (
                    "state",
                    models.CharField(
                        choices=[("dismissed", "Dismissed"), ("flagged", "Flagged")], max_length=20
                    ),
                ),
                ("actor", models.CharField(max_length=200)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Workspace",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("is_sandbox", models.BooleanField()),
                ("started_at", models.DateTimeField(null=True)),
                ("listed_at", models.DateTimeField(null=True)),
                ("list_due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("list_error", models.TextField(default="")),
                ("all_vanished", models.BooleanField(default=False)),
                ("sessions_cursor", models.DateTimeField(null=True)),
                ("sessions_due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("purges", models.BigIntegerField(default=0)),
                ("scrubbed", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="AuditEvent",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("actor", models.CharField(max_length=200)),
                ("action", models.CharField(max_length=40)),
                ("outcome", models.CharField(max_length=40)),
                ("store_id", models.CharField(default="", max_length=100)),
                ("memory_id", models.CharField(default="", max_length=100)),
                ("version_id", models.CharField(default="", max_length=100)),
                ("target", models.CharField(default="", max_length=200)),
                ("plan_id", models.CharField(default="", max_length=40)),
                ("reference", models.CharField(default="", max_length=100)),
                ("request_id", models.CharField(default="", max_length=200)),
                ("step_id", models.IntegerField(null=True)),
                ("detail", models.CharField(default="", max_length=40)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["actor", "at", "action", "store_id"], name="audit_by_actor"),
                    models.Index(fields=["action", "at", "actor", "store_id"], name="audit_by_action"),
                    models.Index(fields=["store_id", "at", "actor", "action"], name="audit_by_store"),
                    models.Index(
                        fields=["reference", "at", "actor", "action", "store_id"], name="audit_by_reference"
                    ),
                    models.Index(
                        condition=models.Q(("step_id__isnull", False)),
                        fields=["step_id"],
                        name="audit_by_step",
                    ),
                    models.Index(
                        condition=models.Q(("action", "sign_in")),
                        fields=["actor", "at"],
                        name="audit_sign_ins",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ContentForm",
            fields=[
                (
                    "text",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="content_form",
                        serialize=False,
                        to="console.text",
                    ),
                ),
                ("form", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="PathForm",
            fields=[
                (
                    "text",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="path_form",
                        serialize=False,
                        to="console.text",
                    ),
                ),
                ("form", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "role",
                    models.IntegerField(
                        choices=[
                            (0, "no access"),
                            (1, "viewer"),
                            (2, "editor"),
                            (3, "compliance"),
                            (4, "admin"),
                        ]
                    ),
                ),
                ("note", models.CharField(default="", max_length=100)),
                ("first_admin", models.BooleanField(default=False)),
                ("expires_at", models.DateTimeField()),
                (
                    "issuer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "memory",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="console.memory",
                    ),
                ),
                ("version_id", models.CharField(max_length=100)),
                ("through", models.DateTimeField()),
                ("deletion_seen", models.BooleanField(default=False)),
                ("earlier_version_id", models.CharField(default="", max_length=100)),
                ("earlier_through", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=console.models.fields.new_id, max_length=40, primary_key=True, serialize=False
                    ),
                ),
                ("reference", models.CharField(max_length=100)),
                ("actor", models.CharField(max_length=200)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("searching", "Searching"),
                            ("preview", "Waiting for a decision"),
                            ("erasing", "Erasing"),
                            ("verifying", "Verifying"),
                            ("checking", "Checking again"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="searching",
                        max_length=20,
                    ),
                ),
                ("scope", models.JSONField(default=list)),
                ("terms", console.models.fields.ExactJSON(default=list)),
                ("facts", models.JSONField(default=dict)),
                ("receipt", models.JSONField(null=True)),
                ("progress", models.JSONField(default=list)),
                ("stopped", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("plans", models.ManyToManyField(related_name="erasures", to="console.plan")),
            ],
        ),
        migrations.AddField(
            model_name="memory",
            name="store",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="memories",
                to="console.store",
            ),
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("access", models.CharField(max_length=40)),
                ("mount_path", console.models.fields.ExactText(default="")),
                (
                    "session",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="attachments",
                        to="console.session",
                    ),
                ),
                (
                    "store",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="attachments",
                        to="console.store",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("operation", models.CharField(max_length=40)),
                ("path", models.TextField(null=True)),
                ("sha", models.CharField(max_length=64, null=True)),
                ("size", models.IntegerField(null=True)),
                ("created_at", models.DateTimeField()),
                ("actor_type", models.CharField(max_length=60)),
                ("actor_id", models.CharField(max_length=100)),
                ("listed", models.BooleanField()),
                ("seen_at", models.DateTimeField()),
                ("redacted_at", models.DateTimeField(null=True)),
                ("redactor_type", models.CharField(db_default="", max_length=60)),
                ("redactor_id", models.CharField(db_default="", max_length=100)),
                ("written_by", models.CharField(db_default="", max_length=200)),
                ("redacted_by", models.CharField(db_default="", max_length=200)),
                ("reference", models.CharField(db_default="", max_length=100)),
                ("kept_until", models.DateTimeField(null=True)),
                ("expired", models.BooleanField(db_default=False)),
                (
                    "memory",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="versions",
                        to="console.memory",
                    ),
                ),
                (
                    "path_text",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="path_versions",
                        to="console.text",
                    ),
                ),
                (
                    "store",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="versions",
                        to="console.store",
                    ),
                ),
                (
                    "text",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="versions",
                        to="console.text",
                    ),
                ),
                (
                    "content_form",
                    models.ForeignObject(
                        from_fields=["text"],
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="console.contentform",
                        to_fields=["text"],
                    ),
                ),
                (
                    "path_form",
                    models.ForeignObject(
                        from_fields=["path_text"],
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="console.pathform",
                        to_fields=["text"],
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="memory",
            name="head",
            field=models.ForeignKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="heads",
                to="console.version",
            ),
        ),
        migrations.CreateModel(
            name="Window",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("since", models.DateTimeField(null=True)),
                ("until", models.DateTimeField(null=True)),
                (
                    "store",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="console.store",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("rank", models.SmallIntegerField()),
                ("rule", models.CharField(max_length=80)),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("digest", models.CharField(max_length=32)),
                (
                    "text",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="findings",
                        to="console.text",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["text", "rank", "digest"], name="console_fin_text_id_f0c736_idx"),
                    models.Index(fields=["rank", "digest", "text"], name="console_fin_rank_2225eb_idx"),
                    models.Index(fields=["digest", "text"], name="console_fin_digest_c2c1b3_idx"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("store_id", models.CharField(max_length=100)),
                ("memory_id", models.CharField(default="", max_length=100)),
                ("head_id", models.CharField(default="", max_length=100)),
                ("version_ids", models.JSONField(default=list)),
                ("others", models.JSONField(default=list)),
                ("writers", models.JSONField(default=list)),
                ("first_at", models.DateTimeField()),
                ("in_head", models.BooleanField(default=False)),
                ("named", models.BooleanField(default=False)),
                ("archived", models.BooleanField(default=False)),
                ("deleted", models.BooleanField(default=False)),
                (
                    "choice",
                    models.CharField(
                        choices=[
                            ("replace", "Replace"),
                            ("drop", "Drop"),
                            ("edit", "Edit"),
                            ("delete", "Delete"),
                            ("other", "Other"),
                            ("leave", "Leave"),
                        ],
                        default="",
                        max_length=20,
                    ),
                ),
                ("content", console.models.fields.ExactText(null=True)),
                ("approved", models.BooleanField(default=False)),
                (
                    "erasure",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="matches",
                        to="console.erasure",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("erasure", "store_id", "memory_id"), name="one_match")
                ],
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                ),
                ("stage", models.IntegerField(default=0)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("create", "Create"),
                            ("update", "Write a new version"),
                            ("delete", "Delete"),
                            ("redact", "Redact a version"),
                            ("erase", "Erase the terms"),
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
                ("store_id", models.CharField(default="", max_length=100)),
                ("memory_id", models.CharField(default="", max_length=100)),
                ("base_id", models.CharField(default="", max_length=100)),
                ("version_id", models.CharField(default="", max_length=100)),
                ("source_ids", models.JSONField(default=list)),
                ("path_source_id", models.CharField(default="", max_length=100)),
                ("keeper_id", models.CharField(default="", max_length=100)),
                ("content", console.models.fields.ExactText(null=True)),
                ("path", console.models.fields.ExactText(null=True)),
                ("payload", console.models.fields.ExactJSON(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting"),
                            ("sent", "Under way"),
                            ("done", "Done"),
                            ("skipped", "Skipped"),
                            ("failed", "Failed"),
                            ("held", "Held back"),
                        ],
                        default="pending",
                        max_length=20,
                    ),
                ),
                ("sent_at", models.DateTimeField(null=True)),
                ("code", models.CharField(default="", max_length=40)),
                ("reason", models.TextField(default="")),
                ("request_id", models.CharField(default="", max_length=200)),
                ("result_id", models.CharField(default="", max_length=100)),
                ("result_version_id", models.CharField(default="", max_length=100)),
                (
                    "plan",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="console.plan",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["plan", "state"], name="console_ste_plan_id_98f53e_idx"),
                    models.Index(fields=["plan", "memory_id"], name="console_ste_plan_id_dda5b5_idx"),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                fields=["store", "deleted_at", "folder", "path"], name="console_mem_store_i_c7f5e5_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["store", "path"], name="console_mem_store_i_502324_idx"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["updated_at"], name="console_mem_updated_3eac98_idx"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(condition=models.Q(("unsure", True)), fields=["store"], name="memory_unsure"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(fields=["store", "created_at"], name="console_ver_store_i_93c661_idx"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(
                fields=["store", "operation", "created_at"], name="console_ver_store_i_eb60e3_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(fields=["memory", "created_at"], name="console_ver_memory__af5b0d_idx"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(fields=["created_at"], name="console_ver_created_bad215_idx"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(
                fields=["store", "actor_id", "actor_type"], name="console_ver_store_i_0158f5_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(fields=["actor_id", "created_at"], name="console_ver_actor_i_858244_idx"),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(
                condition=models.Q(("sha__isnull", False), ("text", None)),
                fields=["store"],
                name="version_unfetched",
            ),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(
                condition=models.Q(("kept_until__isnull", False)), fields=["kept_until"], name="version_trash"
            ),
        ),
    ]
