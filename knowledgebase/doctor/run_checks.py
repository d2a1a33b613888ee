"""The order of the examination. Without a usable database, what depends on it is left out."""

from collections.abc import Callable, Iterator

from django.db import DatabaseError, InterfaceError

from catalog.db.errors import database_fault
from knowledgebase.doctor import browser, database, language_model, machine, sentence_model, services, workers
from knowledgebase.doctor.result import CheckResult, Level, fault


def examine() -> Iterator[tuple[str, CheckResult]]:
    """Each finding, with the part that it is about."""
    yield from _findings("Settings", machine.examine_settings)
    yield from _findings("Disk", machine.examine_disk)
    yield from (of_database := list(_findings("Database", database.examine_database)))
    if of_database[0][1].level == Level.OK:
        yield from _findings("Workers", workers.examine_workers)
        yield from _findings("Clock", workers.examine_clock)
        yield from _findings("Broker", workers.examine_broker)
        yield from _findings("Model", sentence_model.examine_model)  # first, since a crawl may be waiting for it
        yield from _findings("Crawl", workers.examine_crawls)
        yield from _findings("Browser", browser.examine_browser)
        yield from _findings("Drafts", language_model.examine_drafts)
        yield from _findings("Index", machine.examine_indexes)
    yield from _findings("OCR", machine.examine_ocr)
    yield from _findings("Services", services.examine_services)


def _findings(part: str, examination: Callable[[], Iterator[CheckResult]]) -> Iterator[tuple[str, CheckResult]]:
    try:
        for finding in examination():
            yield part, finding
    except (DatabaseError, InterfaceError) as error:
        yield part, fault(database_fault(error))
