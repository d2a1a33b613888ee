"""Adds how long a site takes to reply, and what has been learned about its parameters."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0004_parts_and_doubts"),
        ("crawler", "0007_named_addresses_and_article_pages"),
    ]

    operations = [
        migrations.AddField(
            model_name="site",
            name="parameter_rules",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="site",
            name="parameter_samples",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="site",
            name="reply_seconds",
            field=models.FloatField(null=True),
        ),
        migrations.CreateModel(
            name="ChosenAddress",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField()),
                ("address", models.TextField()),
                (
                    "topic",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.topic",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("topic", "key"), name="chosen_address_once")],
            },
        ),
    ]
