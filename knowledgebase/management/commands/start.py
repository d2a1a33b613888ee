from argparse import ArgumentParser
from contextlib import nullcontext, suppress
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError

from catalog.management import base
from catalog.search.indexer import indexer
from crawler.control.clock import mend_future_times
from knowledgebase import first_account
from knowledgebase.backups.before_upgrade import back_up_before_upgrade
from knowledgebase.backups.file import BackupError
from knowledgebase.processes import server
from knowledgebase.processes.clusters import clusters, treat_signals_as_interrupts
from knowledgebase.processes.lost_database import lost_database


class Command(base.Command):
    help = "Bring the database up to date, then run the site and the workers until interrupted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_port_argument(parser)
        parser.add_argument(
            "--host", default=server.LOOPBACK, help=f"the address to listen on, default {server.LOOPBACK}"
        )
        parser.add_argument("--no-workers", action="store_true", help="run the site alone")

    def handle(self, host: str, port: int, no_workers: bool, **_: Any) -> None:
        treat_signals_as_interrupts()
        self.check()
        web = server.listen(host, port)
        self._prepare_database()
        address = settings.KB_SITE_URL or f"http://{server.LOOPBACK}:{port}"
        with suppress(KeyboardInterrupt), nullcontext() if no_workers else clusters():
            self.stdout.write(f"Site:  {address}/\nAdmin: {address}/admin/\nData:  {settings.KB_DATA_DIR}")
            if first_account.is_needed():
                self.stdout.write(
                    f"\nMake the first account at this link, which works once:\n{address}{first_account.link()}"
                )
            self.stdout.flush()
            self.say("\nPress Ctrl-C to stop.")
            indexer.start()
            web.run()

    def _prepare_database(self) -> None:
        if loss := lost_database():
            raise CommandError(loss)
        try:
            backup = back_up_before_upgrade(self.show_progress)
        except BackupError as error:
            raise CommandError(str(error)) from error
        finally:
            self.show_progress("")
        if backup:
            self.say(f"Upgrading the database. It was first backed up in {backup}.")
        call_command("migrate", verbosity=0)
        mend_future_times()
