"""Where a topic's WARC files are on this machine, and how they stand."""

import socket
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings

from catalog.models import Topic
from crawler.fetching.warc import WarcWriter, is_full, warc_files
from crawler.models import ArchiveUse

MEGABYTE = 1_000_000


def archive_folder(topic: Topic) -> Path:
    return Path(settings.KB_DATA_DIR) / "archive" / topic.slug


def archive_writer(topic: Topic) -> WarcWriter:
    return WarcWriter(archive_folder(topic), topic.archive_megabytes * MEGABYTE)


def report_archive(topic: Topic) -> None:
    """Tell the curator's page, which may be served by another machine."""
    folder, files = archive_folder(topic), []
    for path in warc_files(folder):
        with suppress(FileNotFoundError):  # another worker is making room
            files.append(path.stat())
    if files:
        state = {
            "size": sum(file.st_size for file in files),
            "is_full": is_full(folder, topic.archive_megabytes * MEGABYTE),
            "reaches_back_to": datetime.fromtimestamp(files[0].st_mtime, UTC),
        }
        ArchiveUse.objects.update_or_create(topic=topic, machine=socket.gethostname(), defaults=state)
