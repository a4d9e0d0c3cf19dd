from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("console", "0015_api_checks"),
    ]

    operations = [
        migrations.AddField(
            model_name="alert",
            name="about",
            field=models.CharField(db_default="", default="", max_length=300),
        ),
    ]
