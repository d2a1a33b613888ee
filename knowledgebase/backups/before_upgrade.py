"""The backups that `start` makes of a SQLite database before it migrates it."""

import shutil
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from knowledgebase.backups.file import DRAFT_PREFIX, BackupError
from knowledgebase.backups.saving import Progress, back_up
from knowledgebase.processes.schema import is_migrated

KEPT = 3


def back_up_before_upgrade(progress: Progress = lambda line: None) -> Path | None:
    """The new file, or None if there is nothing to migrate or to lose."""
    if connection.vendor != "sqlite" or is_migrated():
        return None
    if not (applied := MigrationRecorder(connection).applied_migrations()):
        return None
    # Named by the number of migrations, so that restarts after a failed one cannot push out the copy from before it.
    folder = Path(settings.KB_DATA_DIR) / "backups"
    path = folder / f"before-upgrade-{len(applied):04}.jsonl.gz"
    try:
        folder.mkdir(exist_ok=True)
        for draft in folder.glob(f"{DRAFT_PREFIX}*"):  # of a start that was killed
            shutil.rmtree(draft)
        back_up(path, progress)
    except OSError as error:
        raise BackupError(
            f"The database was not upgraded, because its backup could not be written in {folder}: {error.strerror}."
            " Make room there. Or run `knowledgebase backup FILE` to another disk, and then `knowledgebase migrate`."
        ) from error
    for old in sorted(set(folder.glob("before-upgrade-*.jsonl.gz")) - {path}, reverse=True)[KEPT - 1 :]:
        old.unlink()
    return path
