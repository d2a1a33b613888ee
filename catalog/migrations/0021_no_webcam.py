from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def rename_cause(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    resources = apps.get_model("catalog", "Resource").objects.using(schema_editor.connection.alias)
    topics = apps.get_model("catalog", "Topic").objects.using(schema_editor.connection.alias).filter(kind="webcams")
    resources.filter(topic__in=topics, aside="gate").update(aside="no webcam")


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0020_camera_refresh_seconds"),
    ]

    operations = [
        migrations.AlterField(
            model_name="resource",
            name="aside",
            field=models.CharField(
                blank=True,
                choices=[
                    ("keyword", "Holds an exclusion keyword"),
                    ("gate", "Lacks the topic's keywords"),
                    ("no webcam", "Shows no live camera"),
                    ("rule", "Matches a URL rule"),
                    ("subject", "Fits no category"),
                    ("relevance", "Unlike what was approved"),
                    ("withdrawn", "Deleted by its repository"),
                    ("home", "A home page"),
                    ("contact", "A contact page"),
                    ("staff", "A page about people"),
                    ("legal", "A legal notice"),
                    ("contents", "A list of contents"),
                    ("reference", "A list of references"),
                    ("site page", "About the site, and not a work"),
                ],
                max_length=10,
                verbose_name="set aside",
            ),
        ),
        migrations.RunPython(rename_cause, migrations.RunPython.noop),
    ]
