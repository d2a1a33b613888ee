from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog.management import base
from catalog.models import Decision, Resource, Topic
from knowledgebase.backups.file import BackupError
from knowledgebase.backups.restoring import restore


class Command(base.Command):
    help = "Fill a new or empty database, SQLite or MySQL, from a backup of this or an earlier version."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="as `backup` wrote it")

    def handle(self, file: Path, **_: Any) -> None:
        try:
            header = restore(file, self.show_progress)
        except BackupError as error:
            raise CommandError(str(error)) from error
        finally:
            self.show_progress("")
        self.stdout.write(
            f"Restored the backup of {header.made_at}. Topics: {Topic.objects.count():,}."
            f" Resources: {Resource.objects.count():,}. Decisions: {Decision.objects.count():,}."
        )
