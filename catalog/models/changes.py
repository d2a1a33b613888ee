"""What lets a search index catch up with the database. See catalog.db.change_log."""

import secrets

from django.db import models


def new_epoch() -> str:
    return secrets.token_hex(8)


class ChangeCounter(models.Model):
    """One row. An index that was built in another epoch is of another database, or of this one before a restore."""

    epoch = models.CharField(max_length=16, default=new_epoch)
    stamp = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.epoch}:{self.stamp}"


class Tombstone(models.Model):
    resource_id = models.BigIntegerField()
    stamp = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"Resource {self.resource_id}"
