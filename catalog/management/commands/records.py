import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.template.defaultfilters import pluralize

from catalog.exchange.exporting import full_records
from catalog.exchange.files import read_records
from catalog.exchange.formats import FORMATS
from catalog.exchange.importing import ImportReport, import_records
from catalog.exchange.rows import BadFile, BadRow, Row, quoted
from catalog.exchange.updating import NewRow, UpdatePlan, apply_update, begin_update, plan_update
from catalog.management import base
from catalog.models import Resource, Topic
from catalog.moderation.batches import drop_if_empty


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
        load.add_argument("--update", action="store_true", help="replace the values of known resources, listing each")
        load.add_argument("--dry-run", action="store_true", help="with --update: list the changes, and make none")
        load.add_argument("--yes", action="store_true", help="with --update: do not ask first, even in a terminal")

        dump = actions.add_parser("export", help="print resources with their text")
        dump.add_argument("slug", metavar="SLUG")
        dump.add_argument("--format", choices=list(FORMATS), default="jsonl", help="what to print them as (jsonl)")
        dump.add_argument("--status", choices=statuses, default="approved", help="which to print (approved)")

    def handle(self, *args: Any, **options: Any) -> None:
        topic = self.topic(options["slug"])
        if options["action"] == "export":
            for piece in FORMATS[options["format"]].write(full_records(topic, options["status"])):
                self.stdout.write(piece, ending="")
        elif options["update"]:
            self._update(topic, options["file"], options["status"], dry_run=options["dry_run"], yes=options["yes"])
        elif options["dry_run"]:
            raise CommandError("--dry-run needs --update. Nothing was imported.")
        else:
            self._import(topic, options["file"], options["status"])

    def _import(self, topic: Topic, path: Path, status: str) -> None:
        with self._rows(topic, path) as rows:
            report = import_records(topic, rows, status, progress=self._show)
        for sentence in report.problems():
            self.say(sentence)
        self.stdout.write(str(report))
        if report.bad:
            raise CommandError(f"{report.bad:,} of {report.rows:,} rows did not load. Mend them and import again.")

    def _update(self, topic: Topic, path: Path, status: str, *, dry_run: bool, yes: bool) -> None:
        with self._rows(topic, path) as rows:
            plan = plan_update(topic, rows, status, self._show)
        for line in _preview(plan):
            self.stdout.write(line)
        for sentence in plan.problems:
            self.say(sentence)
        self.stdout.write(plan.summary)
        skipped = 0
        if plan and not dry_run and (yes or self._is_confirmed(plan)):
            batch = begin_update(topic, None, path.name)
            outcome = apply_update(plan, batch, lambda done, total: self.show_progress(f"{done:,} of {total:,}"))
            skipped = outcome.skipped
            for sentence in outcome.problems():
                self.say(sentence)
            self.show_progress("")
            advice = "" if drop_if_empty(batch) else " You can undo it under Decisions in the admin."
            self.stdout.write(outcome.summary() + advice)
        else:
            self.stdout.write("Nothing was changed.")
        if left_out := plan.bad + skipped:
            raise CommandError(f"Rows left out: {left_out:,}. See why above, and import again.")

    def _is_confirmed(self, plan: UpdatePlan) -> bool:
        """A person is asked even if the preview went to a file or a pipe. A script is not."""
        self.stdout.flush()
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            return True
        sys.stderr.write(f"Apply this to {len(plan):,} resource{pluralize(len(plan))}? [y/N] ")
        sys.stderr.flush()
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    @contextmanager
    def _rows(self, topic: Topic, path: Path) -> Iterator[Iterator[Row | BadRow]]:
        try:
            with path.open("rb") as file:
                yield read_records(file, path.name, list(topic.own_fields.all()))
        except BadFile as error:
            raise CommandError(f"{path}: {error}") from error
        self.show_progress("")

    def _show(self, report: ImportReport) -> None:
        self.show_progress(f"{report.rows:,} rows read")


def _preview(plan: UpdatePlan) -> Iterator[str]:
    for row in plan.rows():
        if isinstance(row, NewRow):
            yield f"{plan.unit} {row.line}: {_whole(row.url)} is new, and will be added as {row.status}."
        else:
            yield f"{plan.unit} {row.line}: {quoted(row.title)}"
            yield from (f"  {column}: {_whole(old)} → {_whole(new)}" for column, old, new in row.changes)


def _whole(cell: str) -> str:
    """Not cut short, and with nothing that a terminal would obey."""
    shown = "".join(character if character.isprintable() else repr(character)[1:-1] for character in cell)
    return f"“{shown}”" if cell else "empty"
