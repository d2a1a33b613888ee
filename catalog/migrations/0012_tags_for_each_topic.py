"""Gives the topics that exist the field that new ones start with."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def add_tags(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    database = schema_editor.connection.alias
    fields = apps.get_model("catalog", "OwnField").objects.using(database)
    tags = {"name": "Tags", "kind": "tags", "is_public": True, "is_facet": True}
    for pk in apps.get_model("catalog", "Topic").objects.using(database).values_list("pk", flat=True):
        fields.get_or_create(topic_id=pk, slug="tags", defaults=tags)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0011_own_fields_and_subcategories")]

    operations = [migrations.RunPython(add_tags, migrations.RunPython.noop)]
