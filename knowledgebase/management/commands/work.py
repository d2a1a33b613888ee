import threading
from contextlib import suppress
from typing import Any

from catalog.management import base
from knowledgebase.processes.clusters import clusters, treat_signals_as_interrupts
from knowledgebase.processes.schema import require_migrated


class Command(base.Command):
    help = "Run the workers, without the site, until interrupted. This adds a machine to a crawl."

    def handle(self, **_: Any) -> None:
        treat_signals_as_interrupts()
        require_migrated()
        with suppress(KeyboardInterrupt), clusters():
            self.say("The workers are running. Press Ctrl-C to stop.")
            threading.Event().wait()
