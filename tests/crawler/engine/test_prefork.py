import subprocess
import sys
from pathlib import Path

import pytest

import crawler

SCRIPT = """
import os, sys
from crawler.engine.prefork import give_way
before = os.nice(int(sys.argv[1]))
give_way()
print(before, os.nice(0))
"""


@pytest.mark.parametrize("from_the_host", [0, 5, 15])
def test_a_workers_niceness_does_not_add_to_what_the_host_has_set(from_the_host):
    command = [sys.executable, "-c", SCRIPT, str(from_the_host)]
    before, after = map(int, subprocess.check_output(command, cwd=Path(crawler.__file__).parent.parent).split())
    assert after == max(before, 10)
