"""Each topic's index on this machine, which catches up with the database whenever it is searched."""

import logging
import shutil
from collections.abc import Collection, Iterable
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

from django.conf import settings
from django.db.models import QuerySet
from filelock import FileLock, Timeout
from tantivy import Index, IndexWriter

from catalog.db.change_log import counter
from catalog.db.chunks import chunks
from catalog.db.errors import outage
from catalog.models import OwnField, Resource, Tombstone, Topic
from catalog.moderation.categories import filed_under
from catalog.search.manifest import IndexManifest
from catalog.search.schema import SCHEMA, VERSION, documents
from catalog.search.snapshot import Snapshot, with_ids
from catalog.search.words import ANALYSERS

PATIENCE_SECONDS = 1.5  # how long a search waits for another's catching up, if it has an older index to use
WRITER_BYTES = 128_000_000
MERGED_SEGMENTS = 8  # each commit adds one, and tantivy merges them when it has so many of a size

log = logging.getLogger(__name__)
_snapshots: dict[Path, Snapshot] = {}


def folder_of(topic: Topic) -> Path:
    return Path(settings.KB_DATA_DIR) / "index" / str(topic.pk)


def current_index(topic: Topic) -> Snapshot:
    folder, wanted = folder_of(topic), _database_state(topic)
    held = _snapshots.get(folder)
    if held and (held.seal.origin != wanted.origin or held.seal.stamp > wanted.stamp):
        held = None
    if held and held.seal.stamp == wanted.stamp and held.seal.is_intact(folder):
        return held
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
    try:
        lock.acquire(timeout=PATIENCE_SECONDS, poll_interval=0.01)
    except Timeout:
        if held and held.seal.is_intact(folder):
            return _less_withdrawn(held, topic)
        lock.acquire()
    with ExitStack() as holding:
        holding.callback(lock.release)
        try:
            return _caught_up(topic, folder, holding)
        except (OSError, ValueError) as error:
            if not (outage(error) and held and held.seal.is_intact(folder)):
                raise
            return _less_withdrawn(held, topic)  # until there is room


def _database_state(topic: Topic) -> IndexManifest:
    changes = counter()
    return IndexManifest(f"{VERSION} {changes.epoch} {topic.created_at.timestamp()}", changes.stamp)


def _caught_up(topic: Topic, folder: Path, holding: ExitStack) -> Snapshot:
    # The stamp is read before the rows, so a change that commits in between is indexed twice rather than never.
    wanted = _database_state(topic)
    try:
        seal = IndexManifest.read(folder)
        if seal.origin == wanted.origin and seal.stamp <= wanted.stamp and seal.is_intact(folder):
            changed = list({*_changed(topic, since=seal.stamp), *_redefined(topic, since=seal.stamp)})
            index = Index.open(str(folder))
            writer = _write(index, stale=[*changed, *_deleted(since=seal.stamp)], fresh=changed)
            snapshot = _published(index, folder, wanted)
            if not writer or snapshot.searcher.num_segments < MERGED_SEGMENTS:
                return _sealed(index, writer, folder, wanted)
            # A merge can take seconds, and the search need not wait for it. The thread takes over the lock.
            Thread(target=_seal_later, args=(index, writer, folder, wanted, holding.pop_all()), name="merge").start()
            return snapshot
    except (OSError, ValueError, TypeError) as error:
        if outage(error):
            raise
    shutil.rmtree(folder, ignore_errors=True)  # it is missing or damaged, and the database has all that it held
    folder.mkdir()
    index = Index(SCHEMA, str(folder))
    writer = _write(index, stale=[], fresh=topic.resources.public().order_by("pk").values_list("pk", flat=True))
    return _sealed(index, writer, folder, wanted)


def _write(index: Index, stale: Collection[int], fresh: Collection[int]) -> IndexWriter | None:
    """The writer that has committed, and may still be merging."""
    if not stale and not fresh:
        return None
    for name, analyser in ANALYSERS.items():
        index.register_tokenizer(name, analyser)
    writer = index.writer(WRITER_BYTES, num_threads=1)
    try:
        writer.delete_documents_by_query(with_ids(stale))
        for ids in chunks(fresh):
            for document in documents(ids):
                writer.add_document(document)
        writer.commit()
    except BaseException:
        writer.wait_merging_threads()
        raise
    return writer


def _sealed(index: Index, writer: IndexWriter | None, folder: Path, state: IndexManifest) -> Snapshot:
    if writer:
        writer.wait_merging_threads()
    return _published(index, folder, state.affix(folder))


def _seal_later(index: Index, writer: IndexWriter, folder: Path, state: IndexManifest, holding: ExitStack) -> None:
    with holding:
        try:
            _sealed(index, writer, folder, state)
        except (OSError, ValueError) as error:
            log.warning("The search index in %s could not be sealed, and will be built again. %s", folder, error)


def _published(index: Index, folder: Path, seal: IndexManifest) -> Snapshot:
    index.config_reader("manual")
    _snapshots[folder] = snapshot = Snapshot(index.searcher(), seal)
    return snapshot


def _less_withdrawn(old: Snapshot, topic: Topic) -> Snapshot:
    changed = _changed(topic, old.seal.stamp).items()
    withdrawn = [pk for pk, status in changed if status != Resource.Status.APPROVED]
    # The old index would find these by the words of a field that has become private.
    withdrawn += _holding(topic.own_fields.filter(stamp__gt=old.seal.stamp, is_public=False))
    return Snapshot(old.searcher, old.seal, [*withdrawn, *_deleted(old.seal.stamp)])


def _redefined(topic: Topic, since: int) -> list[int]:
    """The public resources that have not changed, though one of their fields or categories has."""
    filed = (filed_under(category) for category in topic.categories.filter(stamp__gt=since))
    return _holding(topic.own_fields.filter(stamp__gt=since)) + [pk for rows in filed for pk in _public_ids(rows)]


def _holding(fields: Iterable[OwnField]) -> list[int]:
    return [pk for own in fields for pk in _public_ids(own.holders())]


def _public_ids(resources: QuerySet[Resource]) -> Iterable[int]:
    return resources.filter(status=Resource.Status.APPROVED).values_list("pk", flat=True)


def _deleted(since: int) -> list[int]:
    return list(Tombstone.objects.filter(stamp__gt=since).values_list("resource_id", flat=True))


def _changed(topic: Topic, since: int) -> dict[int, str]:
    """Statuses by id. Asked for one topic, a database would read all of its rows rather than the latest stamps."""
    rows = Resource.objects.filter(stamp__gt=since).values_list("topic", "pk", "status")
    return {pk: status for topic_id, pk, status in rows if topic_id == topic.pk}
