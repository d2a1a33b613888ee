from argparse import ArgumentParser, ArgumentTypeError
from datetime import date
from typing import Any

from django.core.management.base import CommandError

from catalog.exchange.safe_csv import csv_lines
from catalog.management import base
from catalog.reports import HEADER, report


class Command(base.Command):
    help = "Print as CSV how many approved resources each category, type and common keyword has."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--from", dest="first", type=day, metavar="DAY", help="the first day, such as 2025-01-01")
        parser.add_argument("--to", dest="last", type=day, metavar="DAY", help="the last day")
        parser.add_argument("--with-queue", action="store_true", help="count the finds that await review too")

    def handle(self, slug: str, first: date | None, last: date | None, with_queue: bool, **_: Any) -> None:
        if first and last and last < first:
            raise CommandError("The period ends before it begins.")
        for line in csv_lines(HEADER, report(self.topic(slug), first, last, with_queue=with_queue).rows()):
            self.stdout.write(line, ending="")


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"“{text}” is not a day written as 2025-01-31") from None
