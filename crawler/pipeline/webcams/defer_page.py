"""Keeps a page while the images that its judge wants are probed."""

import json
import time
import zlib
from dataclasses import astuple

from canon.cameras import CameraKind
from catalog.models import Topic
from crawler.models import HeldPage, Url
from crawler.pipeline.results import Download, PendingImages
from crawler.pipeline.webcams import probe_schedule
from crawler.reading.document import LoadedFile, Source

MAX_HELD_BYTES = 2_000_000  # more than a judge reads


def hold(topic: Topic, url: Url, unseen: PendingImages) -> None:
    """Call this with the frontier locked."""
    source = unseen.download.source
    targets = probe_schedule.watch(topic, dict.fromkeys(unseen.images, CameraKind.IMAGE), source.url)
    fields = {
        "topic": topic,
        "body": zlib.compress(source.body[:MAX_HELD_BYTES], 1),
        "content_type": source.content_type,
        "headers": unseen.download.headers,
        "loads": zlib.compress(json.dumps([astuple(each) for each in unseen.download.loads]).encode(), 1),
        "due_at": time.time() if any(each.tried_at for each in targets) else None,
        "claims": 0,
    }
    HeldPage.objects.update_or_create(url=url, defaults=fields)[0].watches.set(targets)


def download_of(page: HeldPage) -> Download:
    source = Source(zlib.decompress(page.body), page.url.address, page.content_type, anchor=page.url.anchor)
    loads = json.loads(zlib.decompress(page.loads)) if page.loads else []
    return Download(source, headers=page.headers, loads=tuple(LoadedFile(*each) for each in loads))
