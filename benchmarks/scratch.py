"""A throwaway installation for benchmarks that need the database."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path


def install(keep=None):
    """Set Django up on a new data folder, or on one to `keep` and use again, and migrate.

    KB_DATABASE_URL, if set, must name an empty database, or the one that was kept.
    """
    folder = str(Path(keep).resolve()) if keep else tempfile.mkdtemp(prefix="kb-benchmark-")
    if not keep:
        owner = os.getpid()
        atexit.register(lambda: os.getpid() == owner and shutil.rmtree(folder, ignore_errors=True))
    os.environ.update(KB_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="knowledgebase.settings", KB_API_RATE="0")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    return folder
