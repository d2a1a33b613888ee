"""Each topic's index on this machine, which catches up with the database whenever it is searched.

Beside tantivy's files lies a seal: which database they were built from, up to which stamp, and the size and time of
each. Files that do not match their seal are never opened, since a cut-off file that is mapped into memory would kill
the process. They are built again.
"""

import json
import shutil
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from django.conf import settings
from filelock import FileLock, Timeout
from tantivy import Index, Occur, Order, Query, Searcher

from catalog.changes import counter
from catalog.chunks import chunks
from catalog.models import Resource, Tombstone, Topic
from catalog.outages import outage
from catalog.search.schema import SCHEMA, VERSION, documents
from catalog.search.words import ANALYSERS

PATIENCE_SECONDS = 1.5  # how long a search waits for another's catching up, if it has an older index to use
WRITER_BYTES = 128_000_000
SEAL = "seal.json"


@dataclass(frozen=True)
class Seal:
    origin: str
    stamp: int
    files: dict[str, list[int]]


@dataclass(frozen=True)
class Snapshot:
    """The index at one moment."""

    searcher: Searcher
    seal: Seal
    withdrawn: Collection[int] = ()  # what it may still hold, but is no longer public
    memory: dict[str, Any] = field(default_factory=dict)  # for answers that hold as long as it does

    def public(self, query: Query) -> Query:
        if not self.withdrawn:
            return query
        return Query.boolean_query([(Occur.Must, query), (Occur.MustNot, with_ids(self.withdrawn))])

    def count(self, query: Query) -> int:
        """The one result that tantivy insists on is the lowest id, which it meets first and need not replace."""
        return int(self.searcher.search(self.public(query), 1, order_by_field="id", order=Order.Asc).count)  # type: ignore[attr-defined]

    def best(self, query: Query, limit: int, offset: int = 0, order_by: str | None = None) -> list[tuple[int, float]]:
        """Ids, each with its score or its value of `order_by`. The limit must be above 0."""
        hits = self.searcher.search(
            self.public(query),
            limit,
            count=False,
            offset=offset,
            order_by_field=order_by,
            weight_by_field=None if order_by else "weight",
        ).hits
        ids = self.searcher.fast_field_values("id", [address for _, address in hits])
        return [(int(pk or 0), score) for pk, (score, _) in zip(ids, hits, strict=True)]

    def points(self, query: Query, limit: int | None = None) -> list[tuple[int, float, float]]:
        """Id, latitude and longitude, for a query that finds only resources with a point."""
        if not (limit := self.count(query) if limit is None else limit):
            return []
        hits = self.searcher.search(self.public(query), limit, count=False, order_by_field="quality").hits
        addresses = [address for _, address in hits]
        columns: list[Any] = [self.searcher.fast_field_values(name, addresses) for name in ("id", "lat", "lon")]
        return list(zip(*columns, strict=True))

    def gist(self, pk: int) -> list[str]:
        """The stems of a resource's opening."""
        hits = self.searcher.search(Query.term_query(SCHEMA, "id", pk), 1, count=False).hits
        return [word for _, address in hits for word in self.searcher.doc(address)["gist"][0].decode().split()]


_snapshots: dict[Path, Snapshot] = {}


def with_ids(ids: Collection[int]) -> Query:
    return Query.term_set_query(SCHEMA, "id", list(ids))


def folder_of(topic: Topic) -> Path:
    return Path(settings.KB_DATA_DIR) / "index" / str(topic.pk)


def current_index(topic: Topic) -> Snapshot:
    folder = folder_of(topic)
    origin, stamp = _database_state(topic)
    held = _snapshots.get(folder)
    if held and (held.seal.origin != origin or held.seal.stamp > stamp):
        held = None
    if held and held.seal.stamp == stamp and _is_intact(folder, held.seal):
        return held
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_suffix(".lock"))
    try:
        lock.acquire(timeout=PATIENCE_SECONDS, poll_interval=0.01)
    except Timeout:
        if held and _is_intact(folder, held.seal):
            return Snapshot(held.searcher, held.seal, _withdrawn(topic, since=held.seal.stamp))
        lock.acquire()
    try:
        _snapshots[folder] = snapshot = _caught_up(topic, folder)
    except (OSError, ValueError) as error:
        if not (outage(error) and held and _is_intact(folder, held.seal)):
            raise
        return Snapshot(held.searcher, held.seal, _withdrawn(topic, since=held.seal.stamp))  # until there is room
    finally:
        lock.release()
    return snapshot


def _database_state(topic: Topic) -> tuple[str, int]:
    changes = counter()
    return f"{VERSION} {changes.epoch} {topic.created_at.timestamp()}", changes.stamp


def _caught_up(topic: Topic, folder: Path) -> Snapshot:
    # The stamp is read before the rows, so a change that commits in between is indexed twice rather than never.
    origin, stamp = _database_state(topic)
    try:
        seal = Seal(**json.loads((folder / SEAL).read_bytes()))
        if seal.origin == origin and seal.stamp <= stamp and _is_intact(folder, seal):
            changed = list(_changed(topic, since=seal.stamp))
            index = Index.open(str(folder))
            _write(index, stale=[*changed, *_deleted(since=seal.stamp)], fresh=changed)
            return _sealed(index, folder, origin, stamp)
    except (OSError, ValueError, TypeError) as error:
        if outage(error):
            raise
    shutil.rmtree(folder, ignore_errors=True)  # it is missing or damaged, and the database has all that it held
    folder.mkdir()
    index = Index(SCHEMA, str(folder))
    _write(index, stale=[], fresh=topic.resources.public().order_by("pk").values_list("pk", flat=True))
    return _sealed(index, folder, origin, stamp)


def _write(index: Index, stale: Collection[int], fresh: Collection[int]) -> None:
    if not stale and not fresh:
        return
    for name, analyser in ANALYSERS.items():
        index.register_tokenizer(name, analyser)
    writer = index.writer(WRITER_BYTES, num_threads=1)
    try:
        writer.delete_documents_by_query(with_ids(stale))
        for ids in chunks(fresh):
            for document in documents(ids):
                writer.add_document(document)
        writer.commit()
    finally:
        writer.wait_merging_threads()


def _sealed(index: Index, folder: Path, origin: str, stamp: int) -> Snapshot:
    index.config_reader("manual")
    names = [path.name for path in folder.iterdir() if not path.name.startswith((".", "seal"))]
    seal = Seal(origin, stamp, {name: _measure(folder / name) for name in names})
    draft = folder / "seal.draft"
    draft.write_text(json.dumps(asdict(seal)), encoding="utf-8")
    draft.replace(folder / SEAL)
    return Snapshot(index.searcher(), seal)


def _measure(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _is_intact(folder: Path, seal: Seal) -> bool:
    try:
        return all(_measure(folder / name) == measure for name, measure in seal.files.items())
    except OSError:
        return False


def _deleted(since: int) -> list[int]:
    return list(Tombstone.objects.filter(stamp__gt=since).values_list("resource_id", flat=True))


def _withdrawn(topic: Topic, since: int) -> list[int]:
    changed = _changed(topic, since).items()
    return [*(pk for pk, status in changed if status != Resource.Status.APPROVED), *_deleted(since)]


def _changed(topic: Topic, since: int) -> dict[int, str]:
    """Statuses by id. Asked for one topic, a database would read all of its rows rather than the latest stamps."""
    rows = Resource.objects.filter(stamp__gt=since).values_list("topic", "pk", "status")
    return {pk: status for topic_id, pk, status in rows if topic_id == topic.pk}
