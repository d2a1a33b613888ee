from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from canon.places.geonames import BadDump
from catalog.landmarks import import_landmarks
from catalog.management import base


class Command(base.Command):
    help = "Import the peaks, lakes, beaches and other landmarks of a GeoNames dump, such as NO.zip."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, file: Path, **_: Any) -> None:
        try:
            count = import_landmarks(file, lambda count: self.show_progress(f"Landmarks read: {count:,}"))
        except BadDump as error:
            raise CommandError(f"{error} Nothing was imported.") from None
        finally:
            self.show_progress("")
        self.stdout.write(f"Landmarks imported: {count:,}.")
