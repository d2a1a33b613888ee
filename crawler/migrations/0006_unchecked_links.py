"""A link that a person brought in, and that no check has seen alive, is no longer called alive."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations

from catalog.db.chunks import id_chunks


def mark_unchecked(apps: Apps, editor: Any) -> None:
    resources = apps.get_model("catalog", "Resource").objects
    for ids in id_chunks(resources.filter(health="alive", link_check__alive_at=None).exclude(origin="crawled")):
        resources.filter(pk__in=ids).update(health="unchecked")


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0006_imported_categories_and_unchecked_links"),
        ("crawler", "0005_chosen_sites_and_sources"),
    ]

    operations = [migrations.RunPython(mark_unchecked, migrations.RunPython.noop)]
