"""Keeps the log short when something goes wrong again and again."""

import logging
import time
from http import HTTPStatus

from catalog.db.errors import outage

BURST = 20  # warnings and errors from one line of code, in one period
PERIOD_SECONDS = 60


class DeliberateReplyFilter(logging.Filter):
    """Django logs every 503 as an error. One that no exception caused only asks a visitor to come back later."""

    def filter(self, record: logging.LogRecord) -> bool:
        return bool(record.exc_info) or getattr(record, "status_code", None) != HTTPStatus.SERVICE_UNAVAILABLE


class RateLimitFilter(logging.Filter):
    """An outage gets a line where a bug gets a traceback, and neither may flood the log."""

    def __init__(self) -> None:
        super().__init__()
        self._periods: dict[tuple[str, int], tuple[float, int]] = {}  # by line of code: when it began, and a count

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        place, now = (record.pathname, record.lineno), time.monotonic()
        began, count = self._periods.get(place, (now, 0))
        message = record.getMessage()
        if now >= began + PERIOD_SECONDS:
            message += f" (after {count - BURST:,} like it that were left out)" if count > BURST else ""
            began, count = now, 0
        self._periods[place] = (began, count + 1)
        if record.exc_info and (cause := outage(record.exc_info[1])):
            message, record.exc_info = f"{message}: {cause}", None
        record.msg, record.args = message, ()
        return count < BURST
