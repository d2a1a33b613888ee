"""Whether the database answers, is as this version expects, and is set up to hold what it will be given."""

import time
from collections.abc import Iterator

from django.db import connection

from knowledgebase.backups.dialects import ask
from knowledgebase.checks import LOOPBACK_NAMES
from knowledgebase.doctor.result import CheckResult, fault, ok, warning
from knowledgebase.processes.lost_database import lost_database
from knowledgebase.processes.schema import is_migrated

MIN_PACKET_MEGABYTES = 16  # MariaDB's default
GOOD_PACKET_MEGABYTES = 64  # Oracle's
MAX_CLOCK_SECONDS = 0.5  # hosts' turns are counted by each machine's own clock
FATAL_CLOCK_SECONDS = 5


def examine_database() -> Iterator[CheckResult]:
    if loss := lost_database():
        yield fault(loss)
        return
    version = ".".join(map(str, connection.get_database_version()))
    if not is_migrated():
        yield fault("It is new, or of an older version. Run `knowledgebase migrate`.")
    else:
        yield ok(f"{connection.settings_dict['NAME']}, on {connection.display_name} {version}, is up to date.")
    yield from _sqlite() if connection.vendor == "sqlite" else _mysql()


def _sqlite() -> Iterator[CheckResult]:
    if ask("PRAGMA journal_mode") != "wal":
        yield fault("Its disk cannot hold SQLite's write-ahead log. Put KB_DATA_DIR on a local disk.")
    if (damage := ask("PRAGMA quick_check(1)")) != "ok":
        yield fault(f"It is damaged: {' '.join(damage.split())}. Restore the latest backup into a new folder.")


def _mysql() -> Iterator[CheckResult]:
    host = connection.settings_dict["HOST"]
    is_local = host in ("", *LOOPBACK_NAMES) or host.startswith("/")
    if not (is_local or ask("SHOW SESSION STATUS LIKE 'Ssl_cipher'")):
        yield warning(f"The connection to {host} is not encrypted. Unless that network is private, set ssl-mode.")
    ours = "table_schema = DATABASE()"
    narrow = ask(
        f"SELECT table_name FROM information_schema.tables WHERE {ours} AND table_collation NOT LIKE 'utf8mb4%'"
    )
    if narrow or ask("SELECT @@character_set_database") != "utf8mb4":
        yield fault(
            f"{f'The table {narrow}' if narrow else 'It'} cannot hold every character."
            " Back it up, and restore into a database made with CHARACTER SET utf8mb4."
        )
    if table := ask(f"SELECT table_name FROM information_schema.tables WHERE {ours} AND engine <> 'InnoDB'"):
        yield fault(f"The table {table} has no transactions. Back up, and restore with default_storage_engine=InnoDB.")
    if (megabytes := ask("SELECT @@max_allowed_packet") / 2**20) < GOOD_PACKET_MEGABYTES:
        yield (fault if megabytes < MIN_PACKET_MEGABYTES else warning)(
            f"It takes only {megabytes:g} MB at once, which long texts or a large model may pass."
            f" Set max_allowed_packet={GOOD_PACKET_MEGABYTES}M in the server's settings."
        )
    before, theirs, after = time.time(), float(ask("SELECT UNIX_TIMESTAMP(NOW(6))")), time.time()
    if (gap := max(before - theirs, theirs - after)) > MAX_CLOCK_SECONDS:
        yield (fault if gap > FATAL_CLOCK_SECONDS else warning)(
            f"Its clock is {gap:,.1f} s from this machine's, which upsets leases and politeness. Run NTP on both."
        )
