"""Remembers the categories that earlier imports named, and corrects the country UK to GB."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Q

from canon.urls import text_key
from catalog.db.chunks import id_chunks


def remember_categories(apps: Apps, editor: Any) -> None:
    """Nothing recorded who made a category. An import gives one neither a description nor keywords."""
    imported = apps.get_model("catalog", "Resource").objects.filter(origin="imported")
    for category in apps.get_model("catalog", "Category").objects.all():
        if imported.filter(Q(primary_category=category) | Q(secondary_category=category)).exists():
            apps.get_model("catalog", "ImportedCategory").objects.get_or_create(
                topic_id=category.topic_id,
                key=text_key(" ".join(category.name.casefold().split())),
                defaults={"category": category, "was_made": not category.description and not category.keywords},
            )


def correct_country(apps: Apps, editor: Any) -> None:
    resources = apps.get_model("catalog", "Resource").objects
    for ids in id_chunks(resources.filter(place_country="UK")):
        resources.filter(pk__in=ids).update(place_country="GB")


class Migration(migrations.Migration):
    dependencies = [("catalog", "0006_imported_categories_and_unchecked_links")]

    operations = [
        migrations.RunPython(remember_categories, migrations.RunPython.noop),
        migrations.RunPython(correct_country, migrations.RunPython.noop),
    ]
