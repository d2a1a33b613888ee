"""What the crawler does after `migrate`, which every upgrade and every `start` runs."""

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.migrations.executor import MigrationExecutor

from catalog.models import Topic
from crawler.frontier.states import retry_own_faults


def retry_after_upgrade(using: str = DEFAULT_DB_ALIAS, **_: object) -> None:
    if using == DEFAULT_DB_ALIAS and _is_fully_migrated():
        for topic in Topic.objects.all():
            retry_own_faults(topic)


def _is_fully_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())
