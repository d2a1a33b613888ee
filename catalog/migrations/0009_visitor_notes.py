"""Keeps what visitors wrote apart from the notes on how a resource was read."""

from django.apps.registry import Apps
from django.db import migrations, models

from catalog.db.chunks import id_chunks

PREFIX = "The visitor who suggested it wrote: "  # as release 1.0 worded it


def move_notes(apps: Apps, _editor: object) -> None:
    resources = apps.get_model("catalog", "Resource").objects
    for ids in id_chunks(resources.filter(origin="suggested")):
        for pk, notes in list(resources.filter(pk__in=ids).values_list("pk", "notes")):
            resources.filter(pk=pk).update(
                notes=[note for note in notes if not note.startswith(PREFIX)],
                visitor_notes=[note.removeprefix(PREFIX) for note in notes if note.startswith(PREFIX)],
            )


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0008_corrections"),
    ]

    operations = [
        migrations.AddField(
            model_name="resource",
            name="visitor_notes",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AlterField(
            model_name="flag",
            name="cause",
            field=models.CharField(
                choices=[
                    ("site", "Site"),
                    ("part", "Part"),
                    ("social", "Social"),
                    ("keyword", "Keyword"),
                    ("not found", "Not Found"),
                    ("parked", "Parked"),
                    ("sent away", "Sent Away"),
                    ("lost topic", "Lost Topic"),
                    ("same as other", "Same As Other"),
                    ("withdrawn", "Withdrawn"),
                    ("other", "Other"),
                ],
                max_length=20,
            ),
        ),
        migrations.RunPython(move_notes),
    ]
