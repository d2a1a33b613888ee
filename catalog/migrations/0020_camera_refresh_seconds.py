"""Keeps how often a camera's own page reloads it."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0019_calibration"),
    ]

    operations = [
        migrations.AddField(
            model_name="camera",
            name="refresh_seconds",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
    ]
