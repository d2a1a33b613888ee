"""Lets harvesters have what is public already."""

from django.apps.registry import Apps
from django.db import migrations
from django.utils import timezone

from catalog.db.chunks import id_chunks


def add_items(apps: Apps, _editor: object) -> None:
    resources, item = apps.get_model("catalog", "Resource").objects, apps.get_model("catalog", "OaiItem")
    now = timezone.now()
    for ids in id_chunks(resources.filter(status="approved")):
        rows = resources.filter(pk__in=ids).values_list("pk", "topic")
        items = [item(resource_id=pk, topic_id=topic, touched_at=now, datestamp=now) for pk, topic in rows]
        item.objects.bulk_create(items, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0015_oai_items"),
    ]

    operations = [migrations.RunPython(add_items, migrations.RunPython.noop)]
