from importlib import import_module

from django.apps import apps

from catalog.models import Camera
from crawler.models import Watch

MIGRATION = import_module("crawler.migrations.0017_cameras_never_seen_to_change")


def test_what_was_stored_as_live_stays_so_only_if_it_was_seen_to_change(site, add, webcams):
    for name, digests in {"moving": "ab", "frozen": "aa", "seen-once": "a"}.items():
        shown = add(site.url(f"/{name}.mjpg"), kind="mjpeg", state="live")
        looks = [[at, None, 320, 240, digest, False] for at, digest in enumerate(digests)]
        Watch.objects.create(topic=webcams, url=shown.url, key=shown.key, looks=looks, state="live")
    MIGRATION.withdraw_live(apps, None)
    for model in (Camera, Watch):
        assert list(model.objects.order_by("pk").values_list("state", flat=True)) == ["live", "unchecked", "unchecked"]
