"""Keeps what a held page loaded, so that it can be judged again."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crawler", "0015_drafting_turn"),
    ]

    operations = [
        migrations.AddField(
            model_name="heldpage",
            name="loads",
            field=models.BinaryField(default=b""),
        ),
    ]
