from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from canon.keywords import Role
from catalog.exchange.safe_csv import csv_lines
from catalog.models import Topic
from crawler.management.listing import ListCommand
from crawler.services.list_import import load_keywords


class Command(ListCommand):
    help = "List a topic's keywords, add to them, or propose more. It prints CSV, which `add` can load."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = self.list_and_add(actions)
        add.add_argument("--role", choices=list(Role), default="subject", help="of rows that give none (subject)")

        propose = actions.add_parser("propose", help="print proposals, and save none")
        propose.add_argument("slug", metavar="SLUG")
        propose.add_argument("files", metavar="EXAMPLE", type=Path, nargs="*", help="documents to keep as examples")
        propose.add_argument("--from-decisions", action="store_true", help="draw on approvals and rejections")

    def handle(self, action: str, slug: str, **options: Any) -> None:
        topic = self.topic(slug)
        if action == "add":
            self.load(options["file"], partial(load_keywords, topic, role=Role(options["role"])))
        elif action == "propose":
            self._propose(topic, options["files"], options["from_decisions"])
        else:
            rows = [(t.text, t.role, "; ".join(t.aliases), "yes" if t.capitals_only else "no") for t in topic.terms()]
            self.stdout.write("".join(csv_lines(("keyword", "role", "aliases", "capitals only"), rows)))

    def _propose(self, topic: Topic, files: list[Path], from_decisions: bool) -> None:
        from crawler.learning.examples import Given, add_examples
        from crawler.learning.proposals import keywords_from_decisions, keywords_from_examples

        stored = add_examples(topic, (Given(str(path), path.read_bytes) for path in files), self.show_progress)
        for sentence in [*stored.problems, str(stored)] if files else []:
            self.say(sentence)
        if not (from_decisions or topic.examples.exists()):
            raise CommandError("The topic has no examples. Name some documents.")
        proposals = (keywords_from_decisions if from_decisions else keywords_from_examples)(topic)
        rows = [(one.text, one.role, one.documents, one.count, one.sample) for one in proposals]
        self.stdout.write("".join(csv_lines(("keyword", "role", "documents", "times", "sample"), rows)))
