from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.template.defaultfilters import filesizeformat

from catalog.management import base
from knowledgebase.backups.file import BackupError, is_backup
from knowledgebase.backups.saving import back_up


class Command(base.Command):
    help = "Write the whole knowledge base to one file. The site and the workers can go on meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="such as kb.jsonl.gz; an older backup is replaced")

    def handle(self, file: Path, **_: Any) -> None:
        if file.exists() and not is_backup(file):
            raise CommandError(f"{file} exists and is not a backup, so it is left alone. Name another file.")
        try:
            rows = back_up(file.resolve(), self.show_progress)
        except BackupError as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}. No backup was made or replaced.") from error
        finally:
            self.show_progress("")
        source = settings.DATABASES["default"]["NAME"]
        self.stdout.write(f"Saved {rows:,} rows of {source} in {file} ({filesizeformat(file.stat().st_size)}).")
