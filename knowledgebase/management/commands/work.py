from argparse import SUPPRESS, ArgumentParser
from contextlib import suppress
from typing import Any

from catalog.management import base
from knowledgebase.processes.clusters import run_clusters, treat_signals_as_interrupts
from knowledgebase.processes.schema import require_migrated
from knowledgebase.processes.sentinel import load_tasks


class Command(base.Command):
    help = "Run the workers, without the site, until interrupted. This adds a machine to a crawl."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--parent", type=int, help=SUPPRESS)

    def handle(self, parent: int | None = None, **_: Any) -> None:
        treat_signals_as_interrupts()
        require_migrated()
        with suppress(KeyboardInterrupt):
            load_tasks()
            if not parent:
                self.say("The workers are running. Press Ctrl-C to stop.")
            run_clusters(parent)
