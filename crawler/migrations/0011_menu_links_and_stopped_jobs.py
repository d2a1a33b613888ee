from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def count_referrals_again(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """The next crawl does the counting, and leaves out each site's own menus."""
    apps.get_model("crawler", "Crawl").objects.using(editor.connection.alias).update(referrals_counted_to=None)


class Migration(migrations.Migration):
    dependencies = [
        ("crawler", "0010_pages_that_need_a_browser"),
    ]

    operations = [
        migrations.AddField(
            model_name="link",
            name="in_menu",
            field=models.BooleanField(null=True),
        ),
        migrations.AlterField(
            model_name="job",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("running", "Running"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                    ("stopped", "Stopped"),
                ],
                db_index=True,
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.RunPython(count_referrals_again, migrations.RunPython.noop),
    ]
