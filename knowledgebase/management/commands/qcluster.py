from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django_q.conf import Conf

from catalog.management import base
from crawler.control.slots import CLUSTER as SHIFTS
from crawler.engine.prefork import give_way
from knowledgebase.heartbeats import CLUSTERS
from knowledgebase.processes.schema import require_migrated
from knowledgebase.processes.sentinel import RestartingSentinel, choose_cluster, load_tasks


class Command(base.Command):
    help = "Run one django-q cluster until interrupted. `work` runs both."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("-n", "--name", help=f"{SHIFTS} to crawl, or {Conf.PREFIX} (the default) for all else")
        parser.add_argument("--parent", type=int, help=SUPPRESS)

    def handle(self, parent: int | None, name: str | None = None, **_: Any) -> None:
        name = name or Conf.CLUSTER_NAME
        if name not in CLUSTERS:
            raise CommandError(f"There is no cluster “{name}”. Name {Conf.PREFIX} or {SHIFTS}.")
        if not parent:  # `work` has looked already
            require_migrated()
        give_way()
        choose_cluster(name)
        load_tasks()
        if name == SHIFTS:
            from crawler.tasks import keep_crawling

            keep_crawling()
        RestartingSentinel(parent).start()
