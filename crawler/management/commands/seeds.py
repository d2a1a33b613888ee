from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.core.management.base import CommandError

from catalog.models import Topic
from crawler.management.listing import ListCommand
from crawler.pipeline.seeds import seeds_of
from crawler.services.list_import import load_seeds


class Command(ListCommand):
    help = "List a topic's seeds, add to them, or find more with its saved queries."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        self.list_and_add(actions)
        actions.add_parser("find", help="send the queries to SearXNG or OpenAlex").add_argument("slug", metavar="SLUG")

    def handle(self, action: str, slug: str, **options: Any) -> None:
        topic = self.topic(slug)
        if action == "add":
            self.load(options["file"], partial(load_seeds, topic))
        elif action == "find":
            self._find(topic)
        else:
            for address in seeds_of(topic).values_list("address", flat=True):
                self.stdout.write(address)

    def _find(self, topic: Topic) -> None:
        from crawler.discovery.queries import longest_unasked_first, run_queries, services

        if not (queries := list(longest_unasked_first(topic))):
            raise CommandError("The topic has no saved queries. Add some in the admin, or to its topic file.")
        if not services(topic):
            self.stdout.write("\n".join(query.text for query in queries))
            raise CommandError("Set KB_SEARXNG_URL or KB_OPENALEX_KEY, or run these yourself and use `seeds add`.")
        searched = run_queries(topic, queries, lambda done, _: self.show_progress(f"{done} of {len(queries)} sent"))
        for sentence in searched.problems:
            self.say(sentence)
        self.stdout.write(str(searched))
        if searched.problems:
            raise CommandError("Not every query was answered.")
