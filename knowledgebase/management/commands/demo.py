import threading
from argparse import ArgumentParser
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import connection

from catalog.management import base
from catalog.models import Topic
from knowledgebase import demo
from knowledgebase.processes import server
from knowledgebase.processes.clusters import clusters, treat_signals_as_interrupts
from knowledgebase.samples.server import SampleWeb


class Command(base.Command):
    help = "Run the site and the workers in a data folder of their own, crawling bundled sample sites."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_port_argument(parser)

    def handle(self, port: int, **_: Any) -> None:
        treat_signals_as_interrupts()
        web = server.listen(server.LOOPBACK, port)
        call_command("migrate", verbosity=0)
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            sample_port = demo.sample_port() or port + 1
            try:
                samples = stack.enter_context(SampleWeb(sample_port))
            except (OSError, OverflowError) as error:
                raise CommandError(f"Cannot serve the sample sites on port {sample_port}: {error}.") from None
            stack.enter_context(clusters())
            topics = demo.start_topics(samples)
            address = f"http://{server.LOOPBACK}:{port}"
            self.stdout.write(
                f"Site:     {address}/\nAdmin:    {address}/admin/\nUser:     {demo.ACCOUNT}\n"
                f"Password: {demo.new_password()}\nData:     {settings.KB_DATA_DIR}"
            )
            self.stdout.flush()
            self.say(f"\n{'The workers are crawling the sample sites. ' if topics else ''}Press Ctrl-C to stop.")
            for topic in topics:
                threading.Thread(target=self._approve, args=(topic,), daemon=True).start()
            web.run()

    def _approve(self, topic: Topic) -> None:
        approved = demo.approve_some(topic)
        self.say(f"{topic}: {approved} finds are published, and {topic.resources.queued().count()} await you.")
        connection.close()
