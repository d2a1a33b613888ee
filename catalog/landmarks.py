"""Landmarks from GeoNames dumps. The database keeps them, and each machine indexes them for itself."""

from collections.abc import Callable, Iterator
from pathlib import Path

from django.conf import settings

from canon.places import gazetteer, geonames
from canon.urls import text_key
from catalog.db.chunks import chunks, id_chunks
from catalog.models import LandmarkBatch, LandmarkDump, Topic

BATCH_ROWS = 2_000
BATCHES_AT_ONCE = 10


def import_landmarks(path: Path, progress: Callable[[int], object] = lambda _: None) -> int:
    """Add a dump's landmarks, all or none, in place of an earlier dump of that name. Raises BadDump."""
    dump, count = LandmarkDump.objects.create(name=path.stem[:255]), 0
    try:
        for rows in chunks(geonames.read_dump(path), BATCH_ROWS):
            LandmarkBatch.objects.create(dump=dump, packed=geonames.pack(rows))
            progress(count := count + len(rows))
    except BaseException:
        _delete(dump)
        raise
    LandmarkDump.objects.filter(pk=dump.pk).update(landmarks=count)
    for earlier in LandmarkDump.objects.filter(name=dump.name, imported_at__lt=dump.imported_at):
        _delete(earlier)
    prepare_gazetteer()
    for topic in Topic.objects.filter(find_places=True):
        topic.revise()
    return count


def prepare_gazetteer() -> None:
    """Make this process's gazetteer ready, with the landmarks imported so far.

    It costs one query, but some seconds the first time on a machine, so call it outside any transaction or lease.
    """
    dumps = list(LandmarkDump.objects.filter(landmarks__isnull=False))
    path = None
    if dumps:
        version = text_key(f"{gazetteer.FORMAT} {[dump.pk for dump in dumps]}") % 2**64
        path = settings.KB_DATA_DIR / f"landmarks-{version:x}.sqlite3"
        geonames.index(path, _batches(dumps))
    gazetteer.use_landmarks(path)
    gazetteer.gazetteer()


def _batches(dumps: list[LandmarkDump]) -> Iterator[bytes]:
    for dump in dumps:
        for ids in id_chunks(dump.batches.all(), BATCHES_AT_ONCE):
            yield from map(bytes, dump.batches.filter(pk__in=ids).order_by("pk").values_list("packed", flat=True))


def _delete(dump: LandmarkDump) -> None:
    LandmarkDump.objects.filter(pk=dump.pk).update(landmarks=None)
    for ids in id_chunks(dump.batches.all(), BATCHES_AT_ONCE):
        LandmarkBatch.objects.filter(pk__in=ids).delete()
    dump.delete()
