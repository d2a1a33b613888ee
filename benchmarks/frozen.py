"""Runs the product's own commands against the frozen web, and asks the web's judge how the crawl went."""

import importlib.util
import json
import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import psutil

TOPICS = ("birds", "astronomy", "railways", "medicine")
ROOT = Path(__file__).parent.parent
SERVE = "import asyncio, pathlib, sys, web; web.PORT = int(sys.argv[1]); asyncio.run(web.serve(pathlib.Path(sys.argv[2]), int(sys.argv[3])))"  # noqa: E501


class FrozenWeb:
    """The web in a folder, served on a free port. `web` is the folder's own module, set to that port."""

    def __init__(self, folder, latency_ms=0, port=None):
        self.folder, self._latency_ms = Path(folder).resolve(), latency_ms
        spec = importlib.util.spec_from_file_location("web", self.folder / "web.py")
        self.web = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.web)
        self.web.load_articles = cache(self.web.load_articles)
        self._usual_port, self.web.PORT = self.web.PORT, port or free_port(self.web.HOSTS[0])

    def __enter__(self):
        self._stack = ExitStack()
        self._scratch = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="kb-web-")))
        self._log, self._read_to = self._scratch / "all.log", 0
        command = [sys.executable, "-B", "-c", SERVE, str(self.web.PORT), self._log, str(self._latency_ms)]
        server = self._stack.enter_context(subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE))
        self._stack.callback(server.kill)
        if not server.stdout.readline().startswith(b"ready"):
            sys.exit("The frozen web did not start.")
        return self

    def __exit__(self, *_):
        self._stack.close()

    def topic_text(self, slug, folder=None):
        """A topic file, with its seeds on our port."""
        text = (Path(folder or self.folder / "topics") / f"{slug}.toml").read_text()
        return text.replace(f":{self._usual_port}/", f":{self.web.PORT}/")

    def on_topic(self, slug, folder=None):
        """The addresses of the articles that the web's editors filed under a topic's subjects."""
        subjects = set(json.loads((Path(folder or self.folder / "topics") / "gold.json").read_text())[slug])
        return {
            self.web.url_of(name) for name, row in self.web.load_articles().items() if subjects & set(row["subjects"])
        }

    def requests_so_far(self):
        """Since the log was last taken."""
        return self._log.read_bytes().count(b"\n", self._read_to)

    def take_log(self):
        """The server's lines since this was last called, which are one crawl's."""
        text = self._log.read_text()[self._read_to :]
        self._read_to += len(text)
        return text

    def score(self, slug, folder=None, log=None):
        """The judge's figures for the crawl since the last. `folder` holds the topic's file and gold.json."""
        path = self._scratch / "crawl.log"
        path.write_text(self.take_log() if log is None else log)
        return self.web.score(path, slug, Path(folder or self.folder / "topics"))


class Installation:
    """A new, migrated knowledge base. With the URL of a MySQL server it has a database of its own there."""

    def __init__(self, mysql="", **variables):
        self._mysql, self._variables = mysql, {name: str(value) for name, value in variables.items()}

    def __enter__(self):
        self._stack = ExitStack()
        self.folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="kb-benchmark-")))
        url = self._stack.enter_context(scratch_database(self._mysql)) if self._mysql else ""
        ours = {"KB_DATA_DIR": str(self.folder), "KB_DATABASE_URL": url, "PYTHONPATH": str(ROOT)}
        usual = {"KB_ALLOWED_NETWORKS": "127.0.0.0/8", "KB_CRAWL_DELAY": "0"}
        self.environment = os.environ | usual | ours | self._variables
        if self._mysql:
            self.run("migrate")
        else:
            shutil.copytree(_migrated_folder().name, self.folder, dirs_exist_ok=True)
        return self

    def __exit__(self, *_):
        self._stack.close()

    def run(self, *arguments):
        """A command's standard output."""
        return subprocess.run(
            _command(arguments), env=self.environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def start(self, *arguments, output=None, **variables):
        """A command in the background, which ends with the installation."""
        options = {"stdout": output, "stderr": output, "start_new_session": True}
        process = subprocess.Popen(_command(arguments), env=self.environment | variables, **options)
        self._stack.callback(stop, process)
        return process

    def ask(self, code):
        """Run Python with the models imported, and give the value that it leaves in `answer`."""
        return json.loads(
            self.run("shell", "-v0", "-c", f"import json\nanswer = None\n{code}\nprint(json.dumps(answer))")
        )

    def import_topic(self, text):
        (self.folder / "topic.toml").write_text(text)
        self.run("topic", "import", self.folder / "topic.toml")


def add_model_argument(parser):
    parser.add_argument("--model", default="", help="a sentence model, as KB_SEMANTIC_MODEL would name it")


def timed(work):
    """The seconds that a function takes, and the CPU seconds of the processes that it runs."""
    began, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - began, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def stop(process):
    """End a process of ours and all below it."""
    with suppress(psutil.NoSuchProcess):
        leader = psutil.Process(process.pid)
        for each in [leader, *leader.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.send_signal(signal.SIGKILL)
    process.wait()


def free_port(host="127.0.0.1"):
    with socket.create_server((host, 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def scratch_database(server_url):
    import MySQLdb

    server, name = urlsplit(server_url), f"kb_benchmark_{time.time_ns()}"

    def execute(statement):
        login = {"user": server.username, "password": server.password or ""}
        with MySQLdb.connect(server.hostname, port=server.port or 3306, **login) as connection:
            connection.query(statement)

    execute(f"CREATE DATABASE {name} CHARACTER SET utf8mb4")
    try:
        yield server._replace(path=f"/{name}").geturl()
    finally:
        execute(f"DROP DATABASE {name}")


@cache
def _migrated_folder():
    """Migrating takes longer than a short crawl, so it is done once."""
    folder = tempfile.TemporaryDirectory(prefix="kb-migrated-")
    ours = {"KB_DATA_DIR": folder.name, "KB_DATABASE_URL": "", "PYTHONPATH": str(ROOT)}
    subprocess.run(_command(["migrate"]), env=os.environ | ours, check=True, stdout=subprocess.DEVNULL)
    return folder


def _command(arguments):
    return [sys.executable, "-m", "knowledgebase", *map(str, arguments)]
