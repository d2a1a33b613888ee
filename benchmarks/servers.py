"""Servers of a benchmark's own, on loopback, which it can kill and start again."""

import getpass
import socket
import subprocess
import tempfile
import time
from contextlib import suppress

from benchmarks.frozen import free_port, stop

START_SECONDS = 120


class Server:
    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="kb-server-")
        self.folder, self.port = self._folder.name, free_port()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self._folder.cleanup()

    def prepare(self):
        """Make its folder ready."""

    def start(self):
        self._process = subprocess.Popen(self.command(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and self._process.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.1)
        raise RuntimeError(f"{self.command()[0]} did not start.")

    def kill(self):
        stop(self._process)


class MariaDb(Server):
    @property
    def url(self):
        return f"mysql://root@127.0.0.1:{self.port}/"

    def prepare(self):
        command = ["mariadb-install-db", *self._options(), "--auth-root-authentication-method=normal"]
        if (run := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
            raise RuntimeError(f"MariaDB's folder could not be made. {run.stdout}{run.stderr}")

    def command(self):
        listening = [f"--socket={self.folder}/sock", "--bind-address=127.0.0.1", f"--port={self.port}"]
        return ["mariadbd", *self._options(), *listening]

    def _options(self):
        # As it starts, a server deletes the temporary tables in its tmpdir, even another server's.
        return ["--no-defaults", f"--user={getpass.getuser()}", f"--datadir={self.folder}", f"--tmpdir={self.folder}"]


class Redis(Server):
    """It saves nothing, so a restart loses every queued task."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--dir", self.folder]
