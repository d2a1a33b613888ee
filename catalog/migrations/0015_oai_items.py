import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0014_editorial_and_visits"),
    ]

    operations = [
        migrations.CreateModel(
            name="OaiItem",
            fields=[
                ("resource_id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("touched_at", models.DateTimeField()),
                ("compared_under", models.BigIntegerField(default=0)),
                ("datestamp", models.DateTimeField()),
                ("digest", models.BigIntegerField(default=0, null=True)),
                ("sets", models.CharField(blank=True, max_length=400)),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.topic"
                    ),
                ),
            ],
        ),
    ]
