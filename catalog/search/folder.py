"""The folder that holds one topic's index: its locks, writing to it, and replacing it."""

import logging
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from tantivy import Index, IndexWriter

from catalog.db.chunks import chunks
from catalog.db.errors import outage
from catalog.search.manifest import FILE_NAME, IndexManifest
from catalog.search.schema import documents
from catalog.search.snapshot import with_ids
from catalog.search.words import ANALYSERS

WRITER_BYTES = 128_000_000
SMALL_WRITER_BYTES = 15_000_000  # the least that tantivy allows. A larger one is slower to set up
SMALL_WRITE_RESOURCES = 50
# With no limit, filelock reports a deadlock when a thread waits for the lock that it has handed to a merge.
LOCK_SECONDS = 24 * 3600

log = logging.getLogger(__name__)


def lock_of(folder: Path, purpose: str = "") -> FileLock:
    """Whoever opens or changes the folder holds the one with no purpose, and only briefly."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(folder.with_suffix(f"{purpose}.lock"), LOCK_SECONDS, thread_local=False)


def usable_seal(folder: Path, database: IndexManifest) -> IndexManifest | None:
    """None if the index is missing, damaged, in another release's format or of another database."""
    with suppress(OSError, ValueError, TypeError):
        seal = IndexManifest.read(folder)
        if seal.origin == database.origin and seal.stamp <= database.stamp and seal.is_intact(folder):
            return seal
    return None


def is_index_error(error: BaseException) -> bool:
    """What tantivy raises on nonsense in a file. Its panics have a class that cannot be imported."""
    return (isinstance(error, ValueError) and not outage(error)) or type(error).__name__ == "PanicException"


def discard_if_corrupt(folder: Path) -> bool:
    """Reads every byte. The database has all that the index held."""
    try:
        seal = IndexManifest.read(folder)
    except (OSError, ValueError, TypeError):
        return False
    if not seal.is_corrupt(folder):
        return False
    log.warning("The search index in %s is damaged, and will be built again.", folder)
    with lock_of(folder):
        shutil.rmtree(folder, ignore_errors=True)
    return True


def write(index: Index, stale: Collection[int], fresh: Collection[int]) -> IndexWriter | None:
    """The writer that has committed, and may still be merging."""
    if not stale and not fresh:
        return None
    for name, analyser in ANALYSERS.items():
        index.register_tokenizer(name, analyser)
    writer = index.writer(WRITER_BYTES if len(fresh) > SMALL_WRITE_RESOURCES else SMALL_WRITER_BYTES, num_threads=1)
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


@contextmanager
def draft_of(folder: Path) -> Iterator[Path]:
    """An empty folder beside it, which only one thread of one process has at a time."""
    draft = folder.with_suffix(".draft")
    with lock_of(folder, ".draft"):
        shutil.rmtree(draft, ignore_errors=True)  # left by a process that was killed
        draft.mkdir()
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def copy(folder: Path, draft: Path) -> None:
    """Tantivy never changes a file that it has written, so the two can share theirs."""
    for path in folder.iterdir():
        if path.suffix != ".lock" and path.name != FILE_NAME:
            try:
                os.link(path, draft / path.name)
            except OSError:  # not every file system can
                shutil.copy2(path, draft)


def swap(folder: Path, draft: Path) -> None:
    """Searches that are under way keep the files that they have open."""
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)
