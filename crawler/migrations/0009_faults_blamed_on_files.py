"""Release 1.0 blamed the file when its parser was killed or short of memory. Such URLs are now tried again."""

from typing import Any

from django.db import migrations

PERHAPS_OURS = [
    "The file crashed its reader, or needed more memory than is allowed.",
    "Reading the file needed more memory than is allowed.",
    *(
        f"The file is damaged: its reader stopped with {error}."
        for error in ("ImportError", "ModuleNotFoundError", "OSError")
    ),
]


def take_the_blame(apps: Any, _schema_editor: object) -> None:
    urls = apps.get_model("crawler", "Url").objects
    urls.filter(state="unreadable", reason__in=PERHAPS_OURS).update(cause="own fault")


class Migration(migrations.Migration):
    dependencies = [("crawler", "0008_site_pace_and_parameters")]

    operations = [migrations.RunPython(take_the_blame, migrations.RunPython.noop)]
