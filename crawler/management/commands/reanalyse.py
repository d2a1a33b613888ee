from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog.management import base
from crawler.control.described import NO_MODEL, cannot_judge
from crawler.fetching.warc import ArchiveError, read_warc, warc_files
from crawler.pipeline.archive import archive_folder
from crawler.pipeline.context import new_reader
from crawler.upkeep.reanalysis import Reanalysis, ReanalysisOutcome


class Command(base.Command):
    help = "Read and judge the pages in WARC files again, fetching nothing. Decisions and edits are kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("paths", nargs="*", type=Path, metavar="WARC", help="default: the topic's own archive")

    def handle(self, slug: str, paths: list[Path], **_: Any) -> None:
        topic = self.topic(slug)
        if not (paths := paths or warc_files(archive_folder(topic))):
            raise CommandError(f"{topic} has no archive on this machine. Name WARC files, or give it an archive size.")
        if cannot_judge(topic):
            raise CommandError(NO_MODEL)
        problems = []
        with new_reader() as reader:
            reanalysis = Reanalysis(topic, reader)
            for path in paths:
                try:
                    for reply in read_warc(path):
                        reanalysis.take(reply)
                        self.show_progress(f"{path.name}: {reanalysis.fates.total():,} replies read")
                except ArchiveError as error:
                    problems.append(str(error))
            reanalysis.finish()
        self.show_progress("")
        fates = reanalysis.fates
        counts = [f"{fate}: {fates[fate]:,}." for fate in ReanalysisOutcome if fates[fate]]
        self.stdout.write(" ".join([f"Replies read: {fates.total():,}.", *counts]))
        if problems:
            raise CommandError(" ".join(problems))
