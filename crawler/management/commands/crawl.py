import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from catalog.management import base
from crawler.control.state import allowance, crawl_of, what_waits
from crawler.engine.foreground import WorkerFailed, crawl
from crawler.services.chosen_sites import what_is_outside
from crawler.upkeep.scan_queue import unread_scans


class Command(base.Command):
    help = "Crawl a topic in the foreground, until nothing is due within 30 seconds, and read its scans."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--max-pages", type=base.positive, metavar="N", help="stop after N more pages")
        parser.add_argument("--workers", type=base.positive, default=2, metavar="N", help="processes (default 2)")

    def handle(self, slug: str, max_pages: int | None, workers: int, **_: Any) -> None:
        topic = self.topic(slug)
        if not (topic.urls.exists() or topic.resources.exists() or topic.sources.exists()):
            raise CommandError(f"{topic} has no seeds. Add some in the admin, or under `seeds` in its topic file.")
        began, pages_before, finds_before = time.monotonic(), crawl_of(topic).pages, topic.resources.count()

        def summary() -> str:
            pages, finds = crawl_of(topic).pages - pages_before, topic.resources.count() - finds_before
            return f"Pages fetched: {pages:,} in {time.monotonic() - began:.0f} s. New finds: {finds:,}."

        def on_tick() -> None:
            if self.stderr.isatty():
                self.show_progress(summary())

        def on_scan(address: str) -> None:
            self.show_progress("")
            self.stdout.write(f"Reading a scan by OCR: {address}")
            self.stdout.flush()

        try:
            crawl(topic, workers, max_pages, on_tick, on_scan)
        except WorkerFailed as failure:
            raise CommandError(str(failure)) from None
        finally:
            self.show_progress("")
        self.stdout.write(f"{summary()} Awaiting review: {topic.resources.queued().count():,}.")
        remarks = [allowance(topic)[1], what_waits(topic), unread_scans(topic)]
        self.stdout.write(" ".join(filter(None, remarks)) or "Nothing is left to fetch.")
        if outside := what_is_outside(topic):
            self.stdout.write(outside)
        for source in topic.sources.all():
            if source.trouble or source.resumption_token:
                self.stdout.write(f"Source {source}: {source.trouble or 'Its harvest goes on at the next crawl.'}")
