"""Runs an installed `knowledgebase demo` away from the checkout, visits it as a browser would, and presses Ctrl-C."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil
import requests

from benchmarks.frozen import free_port, stop

PATIENCE_SECONDS = 180


def visit(session, site, path):
    page = session.get(site + path, timeout=30)
    page.raise_for_status()
    files = set(re.findall(r'(?:href|src)="(/static/[^"]+)"', page.text))
    assert files, f"{path} has no style"
    for file in files:
        session.get(site + file, timeout=30).raise_for_status()
    return page.text


def wait_for_results(session, site, slug):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(requests.RequestException):
            if session.get(f"{site}/api/v1/topics/{slug}/resources/", timeout=30).json().get("count"):
                return
        time.sleep(1)
    sys.exit(f"The demo published nothing in {slug}.")


def main(program):
    port, session, began = free_port(), requests.Session(), time.monotonic()
    site, session.trust_env = f"http://127.0.0.1:{port}", False
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder, "env": os.environ | {"KB_DATA_DIR": folder}, "stdout": subprocess.PIPE, "text": True}
        demo = subprocess.Popen([program, "demo", "--port", str(port)], **options)
        try:
            password = next(line.split()[1] for line in demo.stdout if line.startswith("Password:"))
            wait_for_results(session, site, "urban-wood")
            print(f"The demo showed results after {time.monotonic() - began:.0f} s.")
            wait_for_results(session, site, "webcams")
            for path in ("/", "/admin/login/"):
                visit(session, site, path)
            login = {"username": "admin", "password": password, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
            session.post(f"{site}/admin/login/?next=/admin/", login, timeout=30)
            assert "Log out" in visit(session, site, "/admin/")
            children = psutil.Process(demo.pid).children(recursive=True)
            demo.send_signal(signal.SIGINT)
            assert demo.wait(30) == 0
            _, left = psutil.wait_procs(children, timeout=5)
            assert not [each for each in left if each.status() != psutil.STATUS_ZOMBIE], "processes were left behind"
        finally:
            stop(demo)


if __name__ == "__main__":
    main(sys.argv[1])
