"""The `knowledgebase` command."""

import os
import sys

OVERVIEW = """\
usage: knowledgebase COMMAND [ARGUMENTS]

Run
  start      Run the site and the workers
  demo       Do the same on bundled sample sites, with no internet
  migrate    Create or upgrade the database

Curate
  topic      Import or export a topic file
  crawl      Crawl a topic in the foreground
  inspect    Read and judge files or addresses, storing nothing
  records    Import or export resources
  train      Retrain a topic's models and rescore its queue
  search     Search as the site does

`knowledgebase COMMAND --help` explains one, and `knowledgebase help` lists Django's own as well."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(OVERVIEW)
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "knowledgebase.settings")
    # The matrices here are small, and each worker is a process of its own: thread pools would only fight for cores.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        settings.INSTALLED_APPS  # noqa: B018 - Django would hide a mistake in the settings behind "Unknown command"
        execute_from_command_line(["knowledgebase", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(" ".join(str(error).split()))
    except KeyboardInterrupt:
        sys.exit(130)
