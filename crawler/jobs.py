"""Runs long work as a django-q task, with progress that a page can show.

    def count_words(job: Job, language: str) -> Result:
        for number, file in enumerate(files_of(job)):
            report(job, number, count_files(job), f"Reading {file.name}")
        return {"summary": "12 words were counted.", "problems": ["notes.doc: it is empty."]}

    return redirect(start(topic, count_words, "Counting words", user=request.user, files=files, language="en"))

A job whose worker dies is run again, so its function must be safe to run twice.
"""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, NamedTuple

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.core.files import File
from django.db import DatabaseError, connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.tasks import async_task

from canon.moves import all_paths, current_path
from catalog.db.chunks import id_chunks
from catalog.db.errors import outage
from catalog.models import Topic
from crawler.models import FilePiece, Job

HEARTBEAT_SECONDS = 10
SILENCE = timedelta(seconds=45)  # after this, a running job's worker is taken for dead
REPORT_GAP = timedelta(seconds=0.5)
MAX_ATTEMPTS = 2
MAX_WAIT = timedelta(days=1)
KEPT_FOR = timedelta(days=14)
PIECE_BYTES = 1_000_000

Result = dict[str, Any]  # JSON. The progress page shows its "summary", a sentence, and its "problems", a list of them.

log = logging.getLogger(__name__)


class JobFailed(Exception):
    """The message is for the curator."""


class Upload(NamedTuple):
    name: str
    content: bytes


def start(
    topic: Topic | None,
    function: Callable[..., Result],
    title: str,
    *,
    user: AbstractBaseUser | AnonymousUser | None = None,
    files: Iterable["File[Any]"] = (),
    back: str = "",
    shown_at: str = "",
    **arguments: Any,
) -> Job:
    """Queue `function(job, **arguments)`. Redirect to the job, for its progress page.

    When it is done, that page shows its summary with a link to `back`, or else goes to `shown_at` + "?job=ID".
    """
    # It counts as running while its files are stored, so that no worker takes it with half of them.
    job = Job.objects.create(
        topic=topic,
        user_id=user.pk if user else None,
        title=title,
        function=name_of(function),
        arguments=arguments,
        back=back,
        shown_at=shown_at,
        state=Job.State.RUNNING,
        attempt=MAX_ATTEMPTS,
    )
    for number, file in enumerate(files):
        file.seek(0)
        for _ in range(file.size // PIECE_BYTES + 1):
            report(job, 0)
            job.pieces.create(file=number, name=file.name or "", content=file.read(PIECE_BYTES))
    _queue(_own(job), attempt=0, note="")
    job.refresh_from_db()
    return job


def name_of(function: Callable[..., Result]) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def jobs_of(topic: Topic, function: Callable[..., Result]) -> QuerySet[Job]:
    """The latest first."""
    return topic.jobs.filter(function__in=all_paths(name_of(function))).order_by("-pk")


def unfinished(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])


def topic_of(job: Job) -> Topic:
    if not job.topic:
        raise JobFailed("The topic has been deleted.")
    return job.topic


def count_files(job: Job) -> int:
    return job.pieces.values("file").distinct().count()


def files_of(job: Job) -> Iterator[Upload]:
    """One in memory at a time."""
    for number in range(count_files(job)):
        pieces = list(job.pieces.filter(file=number).order_by("pk"))
        yield Upload(pieces[0].name, b"".join(piece.content for piece in pieces))


def report(job: Job, done: int, total: int | None = None, note: str = "") -> None:
    """Say how far it has got, as often as you like. This is also where a job that has been stopped ends."""
    is_due = not job.note or timezone.now() >= job.seen_at + REPORT_GAP
    job.done, job.total, job.note = done, total, note or "Working"
    if is_due and not _show_life(job):
        raise JobFailed("It was stopped.")


def stop(job: Job) -> None:
    _end(
        unfinished(Job.objects.filter(pk=job.pk)),
        "It was stopped. What it had done by then is kept.",
        Job.State.STOPPED,
    )


def run(job_id: int) -> None:
    """The task."""
    job = Job.objects.filter(pk=job_id, state=Job.State.WAITING).first()
    taken = {"state": Job.State.RUNNING, "attempt": F("attempt") + 1, "seen_at": timezone.now(), "note": ""}
    if not job or not Job.objects.filter(pk=job_id, state=job.state, attempt=job.attempt).update(**taken):
        return
    job.attempt, job.note = job.attempt + 1, ""
    began = timezone.now()
    try:
        with _heartbeat(job):
            result = import_string(current_path(job.function))(job, **job.arguments)
        if _own(job).update(state=Job.State.DONE, result=result, note="", seen_at=timezone.now()):
            _drop_files(job.pk)
        log.info("Job %d, %r, was done in %.1f s.", job.pk, job.title, (timezone.now() - began).total_seconds())
    except JobFailed as error:
        log.info("Job %d, %r, ended: %r", job.pk, job.title, str(error))
        _end(_own(job), str(error))
    except Exception as error:
        log.exception("Job %d failed", job.pk)
        bug = f"A fault in the program stopped it ({type(error).__name__}). The server's log has more."
        _end(_own(job), outage(error) or bug)


def tend() -> None:
    """Each minute: see to jobs whose worker died or whose task was lost, and forget old ones."""
    now = timezone.now()
    silent = Job.objects.filter(state=Job.State.RUNNING, seen_at__lt=now - SILENCE)
    _end(
        silent.filter(attempt__gte=MAX_ATTEMPTS),
        "It was interrupted each time, perhaps for want of memory or time. Try it in smaller parts.",
    )
    waiting = Job.objects.filter(state=Job.State.WAITING)
    _end(waiting.filter(created_at__lt=now - MAX_WAIT), "The server did not start it within a day.")
    _queue(waiting.filter(seen_at__lt=now - SILENCE))  # if its task was not lost, the second one does nothing
    _queue(silent, note="It was interrupted, so it will be run again.")
    for ids in id_chunks(Job.objects.filter(seen_at__lt=now - KEPT_FOR)):
        Job.objects.filter(pk__in=ids).delete()


def _own(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt)


def _show_life(job: Job) -> bool:
    """False if the job is no longer this worker's."""
    job.seen_at = timezone.now()
    return bool(_own(job).update(done=job.done, total=job.total, note=job.note, seen_at=job.seen_at))


def _queue(jobs: QuerySet[Job], **fields: Any) -> None:
    for pk in list(jobs.values_list("pk", flat=True)):
        if jobs.filter(pk=pk).update(state=Job.State.WAITING, seen_at=timezone.now(), **fields):
            async_task("crawler.jobs.run", pk, save=False, ack_failure=True)


def _end(jobs: QuerySet[Job], why: str, state: Job.State = Job.State.FAILED) -> None:
    for pk in list(jobs.values_list("pk", flat=True)):
        if jobs.filter(pk=pk).update(state=state, note=why, seen_at=timezone.now()):
            _drop_files(pk)


def _drop_files(job_id: int) -> None:
    for ids in id_chunks(FilePiece.objects.filter(job=job_id), 5):
        FilePiece.objects.filter(pk__in=ids).delete()


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    """Shows that the worker lives, however long one step takes."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError):  # the next beat will do
                _show_life(job)
            connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
