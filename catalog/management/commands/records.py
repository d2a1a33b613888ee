from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog.exchange.exporting import full_records
from catalog.exchange.files import read_records
from catalog.exchange.formats import FORMATS
from catalog.exchange.importing import ImportReport, import_records
from catalog.exchange.rows import BadFile
from catalog.management import base
from catalog.models import Resource, Topic


class Command(base.Command):
    help = "Import or export a topic's resources."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        statuses = Resource.Status.values

        load = actions.add_parser("import", help="load resources as they are, fetching nothing")
        load.add_argument("slug", metavar="SLUG")
        load.add_argument(
            "file", metavar="FILE", type=Path, help="JSON Lines, CSV, Excel, RIS, BibTeX, CSL-JSON or bookmarks"
        )
        load.add_argument("--status", choices=statuses, default="pending", help="of rows that give none (pending)")

        dump = actions.add_parser("export", help="print resources with their text")
        dump.add_argument("slug", metavar="SLUG")
        dump.add_argument("--format", choices=list(FORMATS), default="jsonl", help="what to print them as (jsonl)")
        dump.add_argument("--status", choices=statuses, default="approved", help="which to print (approved)")

    def handle(self, *args: Any, **options: Any) -> None:
        topic = self.topic(options["slug"])
        if options["action"] == "import":
            self._import(topic, options["file"], options["status"])
        else:
            for piece in FORMATS[options["format"]].write(full_records(topic, options["status"])):
                self.stdout.write(piece, ending="")

    def _import(self, topic: Topic, path: Path, status: str) -> None:
        try:
            with path.open("rb") as file:
                rows = read_records(file, path.name, list(topic.own_fields.all()))
                report = import_records(topic, rows, status, progress=self._show)
        except BadFile as error:
            raise CommandError(f"{path}: {error}") from error
        self.show_progress("")
        for sentence in report.problems():
            self.say(sentence)
        self.stdout.write(str(report))
        if report.bad:
            raise CommandError(f"{report.bad:,} of {report.rows:,} rows did not load. Mend them and import again.")

    def _show(self, report: ImportReport) -> None:
        self.show_progress(f"{report.rows:,} rows read")
