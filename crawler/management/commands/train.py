from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog.management import base
from catalog.models import Topic
from crawler.learning.examples import add_examples
from crawler.learning.folders import in_folder, in_zip
from crawler.learning.refresh import retrain_now
from crawler.reading.document import Unreadable


class Command(base.Command):
    help = "Retrain a topic's models now, and judge its queue again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument(
            "--from",
            dest="folder",
            metavar="FOLDER",
            type=Path,
            help="first add examples from a folder or zip file, with a subfolder for each category, and “other” for "
            "what is off topic",
        )

    def handle(self, slug: str, folder: Path | None, **_: Any) -> None:
        topic = self.topic(slug)
        if folder:
            self._add_examples(topic, folder)
        outcome = retrain_now(topic, self.show_progress)
        self.show_progress("")
        self.stdout.write(outcome)

    def _add_examples(self, topic: Topic, folder: Path) -> None:
        try:
            files = in_zip(folder.read_bytes()) if folder.is_file() else in_folder(folder)
        except Unreadable as error:
            raise CommandError(f"{folder}: {error}") from None
        stored = add_examples(topic, files, self.show_progress)
        for problem in stored.problems:
            self.say(problem)
        if not stored.added + stored.known:
            raise CommandError(f"{folder}: None of its files could be read.")
        self.show_progress("")
        self.stdout.write(str(stored))
