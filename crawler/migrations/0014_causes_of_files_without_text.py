"""Sets empty files apart from scans, and gives OCR its chance at the scans that release 1.0 sent to Tika in vain."""

from typing import Any

from django.db import migrations


def set_causes(apps: Any, _schema_editor: object) -> None:
    urls = apps.get_model("crawler", "Url").objects
    urls.filter(state="unreadable", reason="The file is empty.").update(cause="empty file")
    left_by_tika = urls.filter(state__in=("unreadable", "failed"), cause__in=("tika failed", "tika unavailable"))
    left_by_tika.filter(reason__contains="would need OCR").update(state="unreadable", cause="no text")


class Migration(migrations.Migration):
    dependencies = [("crawler", "0013_scans_that_wait_for_ocr")]

    operations = [migrations.RunPython(set_causes, migrations.RunPython.noop)]
