from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from canon.urls import BadUrl
from catalog.management import base
from crawler.upkeep.site_moves import Move, carry_out, preview


class Command(base.Command):
    help = "Rewrite the addresses of a site that has moved. Each resource keeps its old address as another."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("old", metavar="OLD", help="how the addresses begin, such as old.example.org")
        parser.add_argument("new", metavar="NEW", help="what takes its place, such as https://example.org/archive")
        parser.add_argument("--dry-run", action="store_true", help="list the changes, and make none")

    def handle(self, slug: str, old: str, new: str, dry_run: bool, **_: Any) -> None:
        topic = self.topic(slug)
        try:
            move = Move.typed(old, new)
        except BadUrl as error:
            raise CommandError(str(error)) from None
        if dry_run:
            for rewrite in preview(topic, move):
                self.stdout.write(f"{rewrite.old} {rewrite.new}")
            return
        moved = carry_out(topic, move, None, lambda done, total: self.show_progress(f"{done:,} of {total:,}"))
        self.show_progress("")
        self.stdout.write(moved.summary)
        for problem in moved.problems:
            self.say(problem)
        if moved.problems:
            raise CommandError(f"Addresses left as they were: {len(moved.problems):,}.")
