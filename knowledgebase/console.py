"""The `knowledgebase` command."""

import multiprocessing
import os
import sys
from io import TextIOWrapper

OVERVIEW = """\
usage: knowledgebase COMMAND [ARGUMENTS]

Run
  start      Run the site and the workers
  demo       Do the same on bundled sample sites, with no internet
  work       Run the workers alone
  migrate    Create or upgrade the database
  doctor     Check the database, workers, disk, index and services
  backup     Write everything to one file, while it runs
  restore    Fill a new database from a backup
  movedb     Move from SQLite to MySQL

Curate
  topic      Import or export a topic file
  keywords   List, add or propose keywords
  seeds      List, add or find seeds
  crawl      Crawl a topic in the foreground
  inspect    Read and judge files or addresses, storing nothing
  records    Import or export resources
  train      Retrain a topic's models and rescore its queue
  reanalyse  Read and judge archived pages again, with no network
  movesite   Rewrite the addresses of a site that has moved
  landmarks  Import a GeoNames dump, to place more resources
  search     Search as the site does
  embed      Give resources their vectors now, for searching by meaning
  report     Count resources by category, type and keyword
  mail       Send the weekly e-mail and stall warnings that are due

`knowledgebase COMMAND --help` explains one, and `knowledgebase help` lists Django's own as well."""


DEMO_HEEDS = (
    "KB_API_RATE",
    "KB_CRAWL_DELAY",
    "KB_CRAWL_WORKERS",
    "KB_DEBUG",
    "KB_LOG_LEVEL",
    "KB_SEMANTIC_MODEL",
    "KB_TIME_ZONE",
)
WORK_WITHOUT_DATABASE = ("--version", "check", "demo", "doctor", "help", "restore", "version")


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(OVERVIEW)
        return
    if isinstance(sys.stdout, TextIOWrapper):  # an export is UTF-8, whatever the locale
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    os.umask(0o077)  # the database, the index and the archives are for this user alone
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "knowledgebase.settings")
    # The matrices here are small, and each worker is a process of its own: thread pools would only fight for cores.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With Python 3.14's default, django-q's locks would start a further process beside each of ours, to track them.
    multiprocessing.set_start_method("fork", force=True)

    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import DatabaseError, InterfaceError

    from catalog.db.errors import database_fault

    try:
        _prepare_environment(sys.argv[1])
        settings.INSTALLED_APPS  # noqa: B018 - Django would hide a mistake in the settings behind "Unknown command"
        _notice_lost_file(sys.argv[1])
        execute_from_command_line(["knowledgebase", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(" ".join(str(error).split()))
    except (DatabaseError, InterfaceError) as error:  # from one of Django's own commands
        sys.exit(database_fault(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _notice_lost_file(command: str) -> None:
    """Before anything connects, since SQLite would put a new database in its place."""
    from knowledgebase.processes.lost_database import lost_file

    if command in WORK_WITHOUT_DATABASE or {"-h", "--help"} & set(sys.argv) or not (loss := lost_file()):
        return
    if command != "migrate":
        sys.exit(loss)
    print("The database was missing or empty, so a new one is made.", file=sys.stderr)


def _prepare_environment(command: str) -> None:
    """What must be settled before the settings are read."""
    from knowledgebase.environment import data_folder

    if command == "demo":
        folder = data_folder() / "demo"
        for name in [name for name in os.environ if name.startswith("KB_") and name not in DEMO_HEEDS]:
            del os.environ[name]  # so that it cannot touch a real knowledge base, or its services
        os.environ.update(KB_DATA_DIR=str(folder), KB_ALLOWED_NETWORKS="127.0.0.0/8")
