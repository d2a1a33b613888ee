from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django_q.conf import Conf

from catalog.management import base
from crawler.control.slots import CLUSTER as SHIFTS
from crawler.engine.prefork import give_way, prepare_to_fork
from knowledgebase.processes.schema import require_migrated
from knowledgebase.processes.sentinel import RestartingSentinel


class Command(base.Command):
    help = "Run one django-q cluster until interrupted. `work` runs both."

    def add_arguments(self, parser: ArgumentParser) -> None:
        # django-q picks its cluster as it is imported, so the console has acted on this already.
        parser.add_argument("-n", "--name", help=f"{SHIFTS} to crawl, or {Conf.PREFIX} (the default) for all else")
        parser.add_argument("--parent", type=int, help=SUPPRESS)

    def handle(self, parent: int | None, **_: Any) -> None:
        if Conf.CLUSTER_NAME not in (SHIFTS, settings.Q_CLUSTER["name"]):
            raise CommandError(f"There is no cluster “{Conf.CLUSTER_NAME}”. Name {Conf.PREFIX} or {SHIFTS}.")
        require_migrated()
        give_way()
        if Conf.CLUSTER_NAME == SHIFTS:
            from crawler.tasks import keep_crawling

            prepare_to_fork()
            keep_crawling()
        RestartingSentinel(parent).start()
