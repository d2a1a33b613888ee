"""Takes Live from cameras that were never seen to change, and gives cameras' pages their own type."""

from itertools import pairwise
from typing import Any

from django.apps.registry import Apps
from django.db import migrations

from catalog.db.chunks import id_chunks

UNSEEN = {"state": "unchecked", "reason": "It answers, but has not been seen to change yet."}


def withdraw_live(apps: Apps, editor: Any) -> None:
    """An interval was stored for each image that changed. For a stream, only its looks tell."""
    watches, cameras = apps.get_model("crawler", "Watch").objects, apps.get_model("catalog", "Camera").objects
    for ids in id_chunks(watches.filter(state="live", interval_seconds=None)):
        looks = watches.filter(pk__in=ids).values_list("pk", "looks")
        watches.filter(pk__in=[pk for pk, seen in looks if not _shows_a_change(seen)]).update(**UNSEEN)
    for ids in id_chunks(cameras.filter(state="live", interval_seconds=None)):
        rows = list(cameras.filter(pk__in=ids).values_list("pk", "resource__topic", "key"))
        live = set(
            watches.filter(
                state="live", topic__in={row[1] for row in rows}, key__in=[row[2] for row in rows]
            ).values_list("topic", "key")
        )
        cameras.filter(pk__in=[pk for pk, *watch in rows if tuple(watch) not in live]).update(checked_at=None, **UNSEEN)


def _shows_a_change(looks: list[list[Any]]) -> bool:
    """A look is its time, the image's date, its width, height and digest, and whether it is a drawing."""
    return any(first[2:4] == second[2:4] and first[4] != second[4] for first, second in pairwise(looks))


def retype(apps: Apps, editor: Any) -> None:
    resources = apps.get_model("catalog", "Resource").objects
    for ids in id_chunks(resources.filter(topic__kind="webcams", origin="crawled")):
        rows = resources.filter(pk__in=ids).values_list("pk", "edited_fields")
        resources.filter(pk__in=[pk for pk, edited in rows if "type" not in edited]).update(type="webcam")


class Migration(migrations.Migration):
    dependencies = [("crawler", "0016_held_pages_loads"), ("catalog", "0018_camera_edits_and_type")]

    operations = [
        migrations.RunPython(withdraw_live, migrations.RunPython.noop),
        migrations.RunPython(retype, migrations.RunPython.noop),
    ]
