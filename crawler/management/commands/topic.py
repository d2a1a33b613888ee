from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog.management import base
from crawler.topic_file import TopicFileError, export_topic, import_topic, sizes_of


class Command(base.Command):
    help = "Load a whole topic from a TOML file, or print one. Importing again updates it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("import", help="load a topic file").add_argument("file", metavar="FILE", type=Path)
        actions.add_parser("export", help="print a topic as TOML").add_argument("slug", metavar="SLUG")

    def handle(self, action: str, **options: Any) -> None:
        if action == "export":
            self.stdout.write(export_topic(self.topic(options["slug"])), ending="")
            return
        try:
            topic, notes = import_topic(options["file"])
        except TopicFileError as error:
            raise CommandError(f"{options['file']}: {error}") from None
        for note in notes:
            self.say(note)
        self.stdout.write(f"Loaded {topic.slug}. {sizes_of(topic)}")
