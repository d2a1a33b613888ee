"""Keeps the note that says that GROBID or Tika failed apart from a resource's other notes."""

from django.apps.registry import Apps
from django.db import migrations, models

LATEST_ROWS = 200  # the dashboard looks no further back


def read_notes(apps: Apps, _editor: object) -> None:
    resources = apps.get_model("catalog", "Resource").objects
    for topic in apps.get_model("catalog", "Topic").objects.values_list("pk", flat=True):
        latest = resources.filter(topic=topic).order_by("-pk").values_list("pk", "notes")[:LATEST_ROWS]
        for pk, notes in list(latest):
            if troubles := [note for note in notes if note.startswith(("GROBID ", "Tika "))]:
                resources.filter(pk=pk).update(service_trouble=troubles[0])


class Migration(migrations.Migration):
    dependencies = [("catalog", "0002_flags")]

    operations = [
        migrations.AddField(model_name="resource", name="service_trouble", field=models.TextField(blank=True)),
        migrations.RunPython(read_notes),
    ]
