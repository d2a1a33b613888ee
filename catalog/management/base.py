"""What all of the project's commands share."""

import os
import sys
from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, InterfaceError

from catalog.db.errors import database_fault, outage
from catalog.models import Topic


class Command(BaseCommand):
    """Keeps standard output for results, and fails with one line, not a traceback."""

    # The checks load every view, which a script should not wait for. `start` runs them.
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color")
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would complain again as it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except (DatabaseError, InterfaceError) as error:
            raise CommandError(database_fault(error)) from error
        except (OSError, ValueError) as error:
            if cause := outage(error):
                raise CommandError(cause) from error
            if not isinstance(error, OSError):
                raise
            raise CommandError(f"{error.filename}: {error.strerror}." if error.filename else str(error)) from error

    def topic(self, slug: str) -> Topic:
        if topic := Topic.objects.filter(slug=slug).first():
            return topic
        known = ", ".join(Topic.objects.values_list("slug", flat=True)) or "none yet"
        raise CommandError(f"There is no topic “{slug}”. Topics: {known}.")

    def say(self, message: str) -> None:
        """Tell the person something that is not a result."""
        self.show_progress("")
        self.stderr.write(message, style_func=str)

    def show_progress(self, line: str) -> None:
        """Rewrite the last line of the terminal, if there is one."""
        if self.stderr.isatty():
            self.stderr.write(f"\r\x1b[K{line}", style_func=str, ending="")
            self.stderr.flush()


def positive(text: str) -> int:
    """An argument type."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"“{text}” is not a whole number above 0")
    return int(text)
