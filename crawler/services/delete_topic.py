"""Deletes a topic a little at a time, so that the other topics' crawls and moderators are not held up."""

import shutil
import time
from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import CASCADE, ManyToOneRel, QuerySet

from catalog.db.change_log import delete_resources
from catalog.db.chunks import CHUNK_ROWS
from catalog.models import Topic
from crawler import jobs
from crawler.control import state
from crawler.models import Job, Link, Url
from crawler.pipeline.archive import archive_folder

RESOURCES_AT_ONCE = 25  # each brings its text, keywords and fingerprints with it
LINKS_AT_ONCE = 900
SETTLE_SECONDS = 30  # for workers to finish the pages that they hold


def delete_topic(topic: Topic, progress: Callable[[int, int], None] = lambda done, total: None) -> None:
    """What is public goes first. If this is cut short, calling it again finishes the work."""
    state.pause(topic)
    deadline = time.monotonic() + SETTLE_SECONDS
    while topic.urls.filter(state=Url.State.FETCHING, due_at__gt=time.time()).exists() and time.monotonic() < deadline:
        time.sleep(0.2)
    done, total = 0, topic.resources.count() + topic.urls.count()
    for resources in (topic.resources.public(), topic.resources.all()):
        for ids in _until_gone(resources, RESOURCES_AT_ONCE):
            delete_resources(ids)
            progress(done := done + len(ids), total)
    for ids in _until_gone(topic.urls.all()):
        for links in (Link.objects.filter(source__in=ids), Link.objects.filter(target__in=ids)):
            _delete(links, LINKS_AT_ONCE)
        Url.objects.filter(pk__in=ids).only("pk").delete()
        progress(done := done + len(ids), total)
    for relation in Topic._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel) and relation.one_to_many and relation.on_delete is CASCADE:
            _delete(relation.field.model._default_manager.filter(**{relation.field.name: topic}))
    shutil.rmtree(archive_folder(topic), ignore_errors=True)
    topic.delete()


def _delete(rows: QuerySet[Any], size: int = CHUNK_ROWS) -> None:
    for ids in _until_gone(rows, size):
        rows.model._default_manager.filter(pk__in=ids).delete()


def _until_gone(rows: QuerySet[Any], size: int = CHUNK_ROWS) -> Iterator[list[int]]:
    """Ids for the caller to delete. In no order, so that the database need not sort the rest each time."""
    while ids := list(rows.order_by().values_list("pk", flat=True)[:size]):
        yield ids


def delete(job: Job) -> jobs.Result:
    if job.topic:
        delete_topic(job.topic, lambda done, total: jobs.report(job, done, total, f"{done:,} of {total:,} deleted"))
    return {"summary": "The topic has been deleted."}
