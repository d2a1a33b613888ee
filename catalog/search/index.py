"""Each topic's index on this machine, which catches up with the database whenever it is searched.

A few changes are written straight into it. Many are put off as its backlog, and written into a copy that then takes its
place, so that single decisions still reach it meanwhile. For a web request, a thread makes that copy.
"""

import logging
import shutil
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock, Semaphore, Thread
from typing import Any, cast

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout
from tantivy import Index, IndexWriter, Searcher

from catalog.db.change_log import counter
from catalog.db.errors import outage
from catalog.models import Topic
from catalog.search.changes import IndexChanges
from catalog.search.folder import copy, discard_if_corrupt, draft_of, is_index_error, lock_of, swap, usable_seal, write
from catalog.search.manifest import IndexManifest
from catalog.search.patience import IndexNotReady, Patience, patience, seat_in
from catalog.search.schema import SCHEMA, VERSION
from catalog.search.snapshot import Snapshot

PATIENCE_SECONDS = 1.5  # how long a search waits for another's catching up, if it has an older index to use
MERGE_SECONDS = 5  # how much longer a web request waits, if it has a place to wait in
FEW_CHANGES = 50  # resources, which take about a tenth of a second
MERGED_SEGMENTS = 8  # each commit adds one, and tantivy merges them when it has so many of a size
BUILDS_AT_ONCE = 2
RETRY_SECONDS = 60  # after a build has failed

log = logging.getLogger(__name__)
_snapshots: dict[Path, Snapshot] = {}
_builders: dict[Path, Thread] = {}
_starting, _building = Lock(), Semaphore(BUILDS_AT_ONCE)


def folder_of(topic: Topic) -> Path:
    return Path(settings.KB_DATA_DIR) / "index" / str(topic.pk)


def current_index(topic: Topic) -> Snapshot:
    """With every change so far. Only a caller that has set `patience` may get less, or IndexNotReady."""
    snapshot = kept_up(topic)
    if snapshot and not snapshot.seal.backlog:
        return snapshot
    if limits := patience.get():
        return _without_delay(topic, snapshot, limits)
    try:
        built = _build(topic)
    except (OSError, ValueError) as error:
        if not (snapshot and outage(error)):
            raise
        return snapshot  # until there is room
    return kept_up(topic) or built


def _without_delay(topic: Topic, snapshot: Snapshot | None, limits: Patience) -> Snapshot:
    builder = build_in_background(topic)
    left = snapshot.seal.backlog if snapshot else topic.resources.public()[: limits.resources + 1].count()
    if left <= limits.resources and _wait_for(builder, limits):
        limits.resources = 0  # a page may search several times
        snapshot = kept_up(topic)
    if not snapshot or (snapshot.seal.backlog and limits.needs_all):
        raise IndexNotReady
    limits.backlog = snapshot.seal.backlog
    return snapshot


def _wait_for(builder: Thread, limits: Patience) -> bool:
    """False if too many are waiting already."""
    with seat_in(limits.waiting_room) as has_seat:
        if has_seat:
            builder.join(limits.seconds)
    return has_seat


def kept_up(topic: Topic) -> Snapshot | None:
    """The index after no more than a moment's work, so perhaps with a backlog. None if it must be built first."""
    folder, wanted = folder_of(topic), _database_state(topic)
    held = _snapshots.get(folder)
    if held and (held.seal.origin != wanted.origin or held.seal.stamp > wanted.stamp):
        held = None
    if held and held.seal.stamp == wanted.stamp and held.seal.is_intact(folder):
        return held
    lock = lock_of(folder)
    if not (_take(lock, PATIENCE_SECONDS) or (held and held.seal.stamp < wanted.stamp and _outwait_merge(lock))):
        if held:  # its files stay open, whatever the writer does with their names
            return _less_withdrawn(held, topic)
        if patience.get():
            raise IndexNotReady
        lock.acquire()
    with ExitStack() as holding:
        holding.callback(lock.release)
        try:
            return _caught_up(topic, folder, holding)
        except BaseException as error:
            if outage(error) and held and held.seal.is_intact(folder):
                return _less_withdrawn(held, topic)  # until there is room
            if not is_index_error(error):
                raise
            shutil.rmtree(folder, ignore_errors=True)
            return None


def _take(lock: FileLock, seconds: float) -> bool:
    try:
        lock.acquire(timeout=seconds, poll_interval=0.002)
    except Timeout:
        return False
    return True


def _outwait_merge(lock: FileLock) -> bool:
    """A merge holds the lock for seconds, and a decision that is made meanwhile must still show in the next search."""
    if not (limits := patience.get()):
        return False
    with seat_in(limits.waiting_room) as has_seat:
        return has_seat and _take(lock, MERGE_SECONDS)


def _database_state(topic: Topic) -> IndexManifest:
    """Read this before the rows, so that a change that commits in between is indexed twice rather than never."""
    changes = counter()
    return IndexManifest(f"{VERSION} {changes.epoch} {topic.created_at.timestamp()}", changes.stamp)


def _caught_up(topic: Topic, folder: Path, holding: ExitStack) -> Snapshot | None:
    wanted = _database_state(topic)
    if not (seal := usable_seal(folder, wanted)):
        _snapshots.pop(folder, None)
        return None
    if (held := _snapshots.get(folder)) and held.seal == seal and seal.stamp == wanted.stamp:
        return held  # another thread has just done it
    changes, index = IndexChanges.since(seal.stamp, topic), _opened(folder)
    now, later = changes.fresh[:FEW_CHANGES], changes.fresh[FEW_CHANGES:]
    if later and not index.searcher().num_docs:  # its first few would pass for the whole catalogue
        shutil.rmtree(folder)
        _snapshots.pop(folder, None)
        return None
    since = seal.backlog_since if seal.backlog else seal.stamp
    seal = replace(seal, stamp=wanted.stamp, backlog=seal.backlog + len(later), backlog_since=since)
    writer = write(index, stale=[*now, *changes.withdrawn], fresh=now)
    if not writer or _segments(index) < MERGED_SEGMENTS:
        return _sealed(index, writer, folder, seal)
    snapshot = _published(index, folder, replace(seal, files={}, checksums={}))
    # A merge can take seconds, and the search need not wait for it. The thread takes over the lock.
    Thread(
        target=_seal_later, args=(index, writer, folder, seal, holding.pop_all()), name="merge", daemon=False
    ).start()
    return snapshot


def _build(topic: Topic) -> Snapshot:
    """Work off the backlog in a copy, or else start from nothing, while the index itself stays in use."""
    folder = folder_of(topic)
    with draft_of(folder) as draft:
        with lock_of(folder):
            wanted = _database_state(topic)
            if seal := usable_seal(folder, wanted):
                if not seal.backlog:  # another process has just done it
                    return _less_withdrawn(_published(_opened(folder), folder, seal), topic)
                copy(folder, draft)
        if seal:
            changes = IndexChanges.since(seal.backlog_since, topic)
            writer = write(_opened(draft), stale=[*changes.fresh, *changes.withdrawn], fresh=sorted(changes.fresh))
            wanted = replace(seal, stamp=wanted.stamp, backlog=0)
        else:
            everything = topic.resources.public().order_by("pk").values_list("pk", flat=True)
            writer = write(_opened(draft, is_new=True), stale=[], fresh=everything)
        if writer:
            writer.wait_merging_threads()
        seal = wanted.affix(draft)
        with lock_of(folder):
            swap(folder, draft)
            return _published(_opened(folder), folder, seal)


def build_in_background(topic: Topic) -> Thread:
    """The thread that is building this topic's index, which is started if there is none."""
    with _starting:
        if not ((builder := _builders.get(folder_of(topic))) and builder.is_alive()):
            builder = _builders[folder_of(topic)] = Thread(target=_try_to_build, args=[topic], daemon=True)
            builder.start()
    return builder


def _try_to_build(topic: Topic) -> None:
    try:
        with _building:
            _build(topic)
    except BaseException as error:  # tantivy's panics are no Exception
        reason = outage(error)
        log.error("The search index of %s could not be built. %s", topic.slug, reason, exc_info=not reason)
        if not (is_index_error(error) and discard_if_corrupt(folder_of(topic))):
            time.sleep(RETRY_SECONDS)  # no other builder starts while this one lives
    finally:
        connection.close()


def _opened(folder: Path, is_new: bool = False) -> Index:
    index = Index(SCHEMA, str(folder)) if is_new else Index.open(str(folder))
    index.config_reader("manual")
    return index


def _segments(index: Index) -> int:
    index.reload()
    return index.searcher().num_segments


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
    index.reload()
    _snapshots[folder] = snapshot = Snapshot(cast(Searcher, _WatchedSearcher(index.searcher(), folder)), seal)
    return snapshot


def _less_withdrawn(old: Snapshot, topic: Topic) -> Snapshot:
    return Snapshot(old.searcher, old.seal, IndexChanges.since(old.seal.stamp, topic).withdrawn)


class _WatchedSearcher:
    """A searcher that has the files checked after an error, so that a damaged index is not used again."""

    def __init__(self, searcher: Searcher, folder: Path) -> None:
        self._searcher, self._folder = searcher, folder

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._searcher, name)
        return partial(_watched_call, self._folder, found) if callable(found) else found


def _watched_call(folder: Path, method: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    try:
        return method(*arguments, **options)
    except BaseException as error:
        if not is_index_error(error) or (folder.exists() and not discard_if_corrupt(folder)):
            raise
        _snapshots.pop(folder, None)
        raise IndexNotReady from error
