from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from catalog.management import base
from catalog.search.semantic.embedding import embed
from catalog.search.semantic.model import ModelUnavailable, load_model


class Command(base.Command):
    help = (
        "Give approved resources their vectors now, for searching by meaning. The workers also do this by themselves."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.KB_SEMANTIC_MODEL:
            raise CommandError("Set KB_SEMANTIC_MODEL first, for example to Xenova/all-MiniLM-L6-v2.")
        try:
            load_model()
        except ModelUnavailable as error:
            raise CommandError(str(error)) from error
        done = 0
        for count in embed():
            done += count
            self.show_progress(f"{done:,} done")
        self.show_progress("")
        self.stdout.write(f"{done:,} brought up to date.")
