"""A thread of the web server that keeps every index up to date, so that a search seldom has to."""

import atexit
import logging
import time
from threading import Event, Lock, Thread

from django.db import close_old_connections

from catalog.db.each_topic import for_each_topic
from catalog.db.errors import outage
from catalog.models import Topic

POLL_SECONDS = 3  # for changes that other processes make
CHECK_SECONDS = 6 * 3600  # between readings of every file, since damage may give wrong results rather than an error
RETRY_SECONDS = 60
STOP_SECONDS = 10

log = logging.getLogger(__name__)


class Indexer:
    def __init__(self) -> None:
        self._thread: Thread | None = None
        self._starting, self._woken, self._stopped = Lock(), Event(), Event()

    def start(self) -> None:
        """Unless it runs already. No thread survives a fork, so each request may ask."""
        with self._starting:
            if not (self._thread and self._thread.is_alive()):
                self._stopped.clear()
                self._thread = Thread(target=self._run, name="indexer", daemon=True)
                self._thread.start()
                atexit.register(self.stop)  # an index that is left unsealed must be built from nothing

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopped.set()
        self.wake()
        if self._thread:
            self._thread.join(STOP_SECONDS)

    def _run(self) -> None:
        next_check = time.monotonic()
        while not self._stopped.is_set():
            self._woken.clear()
            if is_check_due := time.monotonic() >= next_check:
                next_check = time.monotonic() + CHECK_SECONDS
            try:
                close_old_connections()
                _keep_all_up(is_check_due)
            except Exception as error:
                log.error("The search indexes could not catch up. %s", outage(error), exc_info=not outage(error))
                self._stopped.wait(RETRY_SECONDS)
            self._woken.wait(POLL_SECONDS)


def _keep_all_up(with_check: bool) -> None:
    from catalog.search import folder, index  # late, since every command loads the middleware's modules

    def keep_up(topic: Topic) -> None:
        if with_check:
            folder.discard_if_corrupt(index.folder_of(topic))
        if not (snapshot := index.kept_up(topic)) or snapshot.seal.backlog:
            index.build_in_background(topic)

    for_each_topic(Topic.objects.only("slug", "created_at"), keep_up)


indexer = Indexer()
