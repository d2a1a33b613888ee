"""What the commands that load a list share."""

import sys
from argparse import ArgumentParser, _SubParsersAction
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import IO

from django.core.management.base import CommandError

from catalog.exchange.rows import BadFile
from catalog.management import base
from crawler.services.list_import import Loaded


class ListCommand(base.Command):
    def list_and_add(self, actions: "_SubParsersAction[ArgumentParser]") -> ArgumentParser:
        """Declare both actions, and give the parser of `add`."""
        actions.add_parser("list", help="print them").add_argument("slug", metavar="SLUG")
        add = actions.add_parser("add", help="add those of a list")
        add.add_argument("slug", metavar="SLUG")
        add.add_argument("file", metavar="FILE", help="text, CSV or Excel; - for standard input")
        return add

    def load(self, name: str, load: Callable[[IO[bytes]], Loaded]) -> None:
        try:
            with BytesIO(sys.stdin.buffer.read()) if name == "-" else Path(name).open("rb") as file:
                loaded = load(file)
        except BadFile as error:
            raise CommandError(f"{name}: {error}") from None
        for sentence in loaded.remarks + loaded.problems:
            self.say(sentence)
        self.stdout.write(loaded.summary)
        if loaded.problems:
            raise CommandError(f"Rows that did not load: {len(loaded.problems):,}. Mend them and load the list again.")
