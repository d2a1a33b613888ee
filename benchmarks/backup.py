"""Times `backup` and `restore` of a large frontier, each in a process of its own.

    python -m benchmarks.backup [--urls N] [--into URL]

KB_DATABASE_URL names the database that is filled, and --into the one that is restored into. Both must be empty, and
each is SQLite if it is not given.
"""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.scratch import install

# A process of its own is the parent, since Linux counts a parent's memory towards its child's peak.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"  CPU {used.ru_utime + used.ru_stime:.1f} s, at most {used.ru_maxrss / 1024:.0f} MB", end="")
"""


def measure(*arguments, **variables):
    began = time.monotonic()
    command = [sys.executable, "-c", METER, sys.executable, "-m", "knowledgebase", *arguments]
    subprocess.run(command, env=os.environ | variables, check=True)
    print(f", {time.monotonic() - began:.1f} s by the clock", flush=True)


def main():
    parser = ArgumentParser()
    parser.add_argument("--urls", type=int, default=1_000_000)
    parser.add_argument("--into", default="", metavar="URL")
    options = parser.parse_args()
    folder = Path(install())

    from benchmarks.filling import fill_frontier
    from tests.factories import make_topic

    fill_frontier(make_topic(), options.urls, options.urls // 20)
    measure("backup", folder / "backup.jsonl.gz")
    measure("restore", folder / "backup.jsonl.gz", KB_DATA_DIR=str(folder / "restored"), KB_DATABASE_URL=options.into)


if __name__ == "__main__":
    main()
