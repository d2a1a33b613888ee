"""Adds own fields, subcategories, and the volume, issue, pages, note and successor of a resource."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0010_page_vectors_and_chosen_model"),
    ]

    operations = [
        migrations.AddField(
            model_name="category",
            name="parent",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="children",
                to="catalog.category",
            ),
        ),
        migrations.AddField(
            model_name="category",
            name="stamp",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="resource",
            name="issue",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="resource",
            name="own_values",
            field=models.JSONField(blank=True, default=dict, editable=False, verbose_name="tags and other fields"),
        ),
        migrations.AddField(
            model_name="resource",
            name="pages",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="resource",
            name="reader_note",
            field=models.TextField(blank=True, verbose_name="note to readers"),
        ),
        migrations.AddField(
            model_name="resource",
            name="superseded_by",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="resource",
            name="volume",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.CreateModel(
            name="OwnField",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("slug", models.SlugField(blank=True, max_length=80)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("text", "Text"),
                            ("choice", "One choice"),
                            ("choices", "Several choices"),
                            ("tags", "Several words, typed freely"),
                        ],
                        default="text",
                        max_length=10,
                    ),
                ),
                ("choices", models.JSONField(blank=True, default=list)),
                ("former_choices", models.JSONField(blank=True, default=dict, editable=False)),
                ("is_public", models.BooleanField(default=False, verbose_name="public")),
                ("is_facet", models.BooleanField(default=False, verbose_name="facet")),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("stamp", models.BigIntegerField(default=0, editable=False)),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="own_fields", to="catalog.topic"
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
                "constraints": [models.UniqueConstraint(fields=("topic", "slug"), name="own_field_once_in_topic")],
            },
        ),
    ]
