from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from catalog.management import base
from knowledgebase.backups.file import BackupError
from knowledgebase.backups.moving import move_from_sqlite


class Command(base.Command):
    help = "Copy the SQLite database into the empty MySQL database that KB_DATABASE_URL names."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="FOLDER", type=Path, nargs="?", help="that holds it (KB_DATA_DIR)")

    def handle(self, folder: Path | None, **_: Any) -> None:
        folder = folder or settings.KB_DATA_DIR
        try:
            rows = move_from_sqlite(folder, self.show_progress)
        except BackupError as error:
            raise CommandError(str(error)) from error
        finally:
            self.show_progress("")
        self.stdout.write(f"Copied {rows:,} rows to MySQL. Keep KB_DATABASE_URL set from now on.")
        self.say(f"The SQLite database in {folder} is as it was. Delete it once you are content.")
