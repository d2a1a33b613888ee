import json
import textwrap
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management.base import CommandError
from django.http import HttpRequest, QueryDict
from django.urls import reverse
from rest_framework.utils.encoders import JSONEncoder

from catalog.api.searching import search_reply
from catalog.management import base
from catalog.search.grouping import GroupedResults, ResultGroup
from catalog.search.options import Sort
from catalog.search.patience import IndexNotReady
from catalog.search.request import PAGE_SIZE, read_search
from catalog.search.results import Results
from catalog.templatetags.catalogue import place, work_name

LOCAL_SITE = "http://localhost:8000"


class _SiteRequest(HttpRequest):
    """Gives the reply's links the address of the site, though no one asked through it."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.path = path
        self._site = urlsplit(settings.KB_SITE_URL or LOCAL_SITE)

    def get_host(self) -> str:
        return str(self._site.netloc)

    @property
    def scheme(self) -> str:
        return str(self._site.scheme)


class Command(base.Command):
    help = "Search a topic's approved resources, as the site does."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        query = parser.add_argument(
            "query", metavar="QUERY", nargs="+", default=[], help="none finds all; put -- before words with a minus"
        )
        query.required = False  # with nargs="*", argparse would refuse words that come after an option
        parser.add_argument("--category", action="append", default=[], help="a slug or a name; may be repeated")
        parser.add_argument("--literal", action="store_true", help="read no place from the query")
        parser.add_argument("--sort", choices=Sort.values, default=Sort.RELEVANCE.value)
        parser.add_argument("--page", type=base.positive, default=1)
        parser.add_argument("--page-size", type=base.positive, default=PAGE_SIZE)
        parser.add_argument("--json", action="store_true", help="print the API's reply")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            self._search(options)
        except IndexNotReady:  # it proved to be damaged, and the second search builds it again
            self._search(options)

    def _search(self, options: dict[str, Any]) -> None:
        topic = self.topic(options["slug"])
        parameters = QueryDict(mutable=True)
        parameters.update({name: str(options[name]) for name in ("sort", "page", "page_size")})
        parameters["q"] = " ".join(options["query"])
        parameters["literal"] = "true" if options["literal"] else "false"
        parameters.setlist("category", options["category"])
        search, mistakes = read_search(parameters)
        for name, messages in mistakes.items():
            raise CommandError(f"--{name}: {messages[0]}")
        results = (Results if options["json"] else GroupedResults)(topic, search)
        if search.page > results.pages:
            raise CommandError(f"The last page is {results.pages}.")
        if isinstance(results, GroupedResults):
            self._list(results)
        else:
            reply = search_reply(results, _SiteRequest(reverse("api:resources", args=[topic.slug])))
            self.stdout.write(json.dumps(reply, cls=JSONEncoder, ensure_ascii=False))

    def _list(self, results: GroupedResults) -> None:
        for lines in map(_lines, results.groups):
            # Crawled text must not reach the terminal as an escape sequence.
            self.stdout.write("\n  ".join("".join(filter(str.isprintable, line)) for line in lines) + "\n\n")
        pages = f" This is page {results.search.page} of {results.pages}." if results.pages > 1 else ""
        spelling = f" Did you mean “{results.did_you_mean}”?" if results.did_you_mean else ""
        where = f" {results.named.phrase}" if results.named else ""
        where += f" ({' or '.join(states)} cameras only)" if (states := results.camera_words.states) else ""
        more = f", and {results.partial_count:,} without all of the words" if results.partial_count else ""
        self.say(f"{results.complete_count:,} found{where}{more}.{pages}{spelling}")


def _lines(group: ResultGroup) -> Iterator[str]:
    if hit := group.hit:
        yield from (" · ".join(filter(None, [str(hit.resource), place(hit.resource)])), hit.resource.url)
        if hit.resource.part_of_url:
            yield f"Part of {work_name(hit.resource)}"
        yield from textwrap.wrap("".join(piece.text for piece in hit.snippet), 100)
    else:
        yield from (work_name(group.first_part), group.first_part.part_of_url)
    yield from (f"- {part.resource}: {part.resource.url}" for part in group.parts)
    if more := group.part_count - len(group.parts):
        yield f"- and {more:,} more"
