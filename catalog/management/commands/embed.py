from collections.abc import Iterable
from typing import Any

from django.core.management.base import CommandError

from catalog.management import base
from catalog.search.semantic.embedding import embed
from catalog.search.semantic.model import USUAL_MODEL, ModelUnavailable, load_model, model_name
from catalog.search.semantic.pages import embed_pages


class Command(base.Command):
    help = "Give resources their vectors now, to search and judge by meaning. The workers also do this by themselves."

    def handle(self, *args: Any, **options: Any) -> None:
        if not model_name():
            raise CommandError(
                f"Set KB_SEMANTIC_MODEL first, for example to {USUAL_MODEL}, or download it on a topic's Learning page."
            )
        try:
            model = load_model()
        except ModelUnavailable as error:
            raise CommandError(str(error)) from error
        self.stdout.write(f"{self._count(embed()):,} brought up to date.")
        if pages := self._count(embed_pages(model)):
            self.stdout.write(f"{pages:,} read for judging. To judge a topic's queue now, run `train`.")

    def _count(self, steps: Iterable[int]) -> int:
        done = 0
        for count in steps:
            done += count
            self.show_progress(f"{done:,} done")
        self.show_progress("")
        return done
