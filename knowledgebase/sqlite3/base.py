import sqlite3
import time

from django.db.backends.sqlite3 import base

POLL_SECONDS = 0.0005


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        """SQLite's own wait sleeps ever longer, up to 100 ms, and so misses the gaps between a busy crawl's writes."""
        seconds = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + float(seconds)
        with self.wrap_database_errors:
            self.connection.execute("PRAGMA busy_timeout = 0")
            try:
                while not self._begin(is_last_try=time.monotonic() > deadline):
                    time.sleep(POLL_SECONDS)
            finally:
                self.connection.execute(f"PRAGMA busy_timeout = {1000 * float(seconds):.0f}")

    def _begin(self, *, is_last_try: bool) -> bool:
        try:
            self.connection.execute(f"BEGIN {self.transaction_mode or ''}")  # type: ignore[attr-defined]
        except sqlite3.OperationalError as error:
            if is_last_try or not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
            return False
        return True
