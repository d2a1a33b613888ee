"""What hosts that hang, and many large files at once, cost one worker. All hosts are on loopback.

`hanging` crawls good hosts alone, and then among hosts that answer robots.txt and then hang or drip. Politeness limits
the good hosts, so the processor's speed hardly matters. `files` has sixty hosts each send a large PDF at once.
"""

import argparse
import asyncio
import random
import re
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.frozen import Installation, stop

TOPIC = 'slug = "t"\nname = "T"\n[keywords]\ncore = ["urban wood"]\nsubject = ["sawmill", "kiln", "lumber"]\n'
ON_TOPIC = "Urban wood goes from the sawmill to the kiln, and is sold as lumber."
START_SECONDS = 60
MAX_FILES_SECONDS = 300
PADDING = b"\0" * 1_000_000


class Hosts:
    """Servers in one thread. Each handler is given a path and a stream, once robots.txt has been answered."""

    def __enter__(self):
        self.first_request_at = None
        self._loop, self._servers = asyncio.new_event_loop(), []
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._run(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def add(self, handler):
        """The new host's home page."""
        host = f"127.0.{10 + len(self._servers) // 250}.{1 + len(self._servers) % 250}"
        server = self._run(asyncio.start_server(lambda *streams: self._answer(handler, *streams), host, 0))
        self._servers.append(server)
        return f"http://{host}:{server.sockets[0].getsockname()[1]}/"

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _answer(self, handler, reader, writer):
        with suppress(OSError, EOFError, asyncio.CancelledError):
            path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
            self.first_request_at = self.first_request_at or time.monotonic()
            if path == "/robots.txt" or "sitemap" in path:
                writer.write(head(0, status=404))
            else:
                await handler(path, writer)
            await writer.drain()
        writer.close()

    async def _close(self):
        for server in self._servers:
            server.close()
        for task in (tasks := asyncio.all_tasks() - {asyncio.current_task()}):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class Peaks(dict):
    """The most memory that each process of a crawl has had, in MB, by the kernel's own count."""

    def note(self, process):
        with suppress(psutil.Error, OSError, TypeError):
            leader = psutil.Process(process.pid)
            for each in [leader, *leader.children(recursive=True)]:
                role = "leader" if each == leader else "parser" if "-c" in each.cmdline() else "worker"
                peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{each.pid}/status").read_text())[1]
                self[role] = max(self.get(role, 0), int(peak) * 1024 / 1e6)

    def __str__(self):
        return ", ".join(f"{role} {megabytes:.0f} MB" for role, megabytes in self.items())


def head(length, content_type="text/html", status=200):
    lines = [f"HTTP/1.1 {status} X", f"Content-Type: {content_type}", f"Content-Length: {length}", "Connection: close"]
    return "\r\n".join([*lines, "", ""]).encode()


def words(seed, count):
    pick = random.Random(seed)
    return ["".join(pick.choices("abdeilmnorstu", k=6)) for _ in range(count)]


async def hang(_path, _writer):
    await asyncio.Event().wait()


async def drip(_path, writer):
    writer.write(head(10_000))
    while True:
        writer.write(b" ")
        await writer.drain()
        await asyncio.sleep(1)


def good_host(served):
    async def answer(path, writer):
        title, *names = words(f"{writer.get_extra_info('sockname')}{path}", 105)
        links = "".join(f'<a href="/{name}">{name}</a> ' for name in names[:4])
        body = f"<title>{title}</title><main><p>{ON_TOPIC} {' '.join(names[4:])}.</p></main>{links}".encode()
        writer.write(head(len(body)) + body)
        served.append(time.monotonic())

    return answer


def large_pdf(number, megabytes):
    """A page of text, and a stream that takes up the room as a report's pictures do."""
    lines = [ON_TOPIC, *(" ".join(words(f"{number} {line}", 10)) for line in range(30))]
    text = "BT /F1 11 Tf 14 TL 60 740 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F1 4 0 R>>>>/Contents 5 0 R>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        f"<</Length {len(text)}>>\nstream\n{text}\nendstream",
    ]
    front, table = "%PDF-1.4\n", ""
    for position, body in enumerate(objects, 1):
        table += f"{len(front):010} 00000 n \n"
        front += f"{position} 0 obj\n{body}\nendobj\n"
    table += f"{len(front):010} 00000 n \n"
    size, closing = megabytes * len(PADDING), "\nendstream\nendobj\n"
    front += f"6 0 obj\n<</Length {size}>>\nstream\n"
    back = f"{closing}xref\n0 7\n0000000000 65535 f \n{table}trailer<</Size 7/Root 1 0 R>>\n"
    back += f"startxref\n{len(front) + size + len(closing)}\n%%EOF\n"

    async def answer(_path, writer):
        pieces = [front.encode(), *[PADDING] * megabytes, back.encode()]
        writer.write(head(sum(map(len, pieces)), "application/pdf"))
        for piece in pieces:
            writer.write(piece)
            await writer.drain()

    return answer


def crawl(base, hosts, seeds, seconds):
    """Crawl with one worker until it ends, or for so long after its first request."""
    base.import_topic(TOPIC)
    (base.folder / "seeds.txt").write_text("\n".join(seeds))
    base.run("seeds", "add", "t", base.folder / "seeds.txt")
    peaks, latest_start = Peaks(), time.monotonic() + START_SECONDS
    with (base.folder / "crawl.log").open("w") as log:
        process = base.start("crawl", "t", "--workers", 1, output=log)
        while process.poll() is None and time.monotonic() < (hosts.first_request_at or latest_start) + seconds:
            peaks.note(process)
            time.sleep(0.2)
        stop(process)
    return peaks


def good_rate(good, bad, seconds):
    served = []
    with Hosts() as hosts, Installation(KB_CRAWL_DELAY=1) as base:
        seeds = [hosts.add(good_host(served)) for _ in range(good)]
        # Each bad host has several seeds, which outrank every link of a good host.
        for home in [hosts.add(drip if number % 2 else hang) for number in range(bad)]:
            seeds += [home + name for name in "abc"]
        peaks = crawl(base, hosts, seeds, seconds)
        rate = sum(when <= hosts.first_request_at + seconds for when in served) * 60 / seconds
        failed = base.ask("answer = Site.objects.filter(failures__gt=0).count()")
    print(f"With {bad} bad hosts: {rate:.0f} good pages a minute. Sites with a failure: {failed}. Peak: {peaks}.")
    return rate


def hanging(arguments):
    alone = good_rate(arguments.good, 0, arguments.seconds)
    beset = good_rate(arguments.good, arguments.bad, arguments.seconds)
    print(f"The good hosts kept {beset / alone:.0%} of their rate.")


def files(arguments):
    with Hosts() as hosts, Installation() as base:
        seeds = [hosts.add(large_pdf(number, arguments.megabytes)) + "report.pdf" for number in range(arguments.files)]
        peaks = crawl(base, hosts, seeds, MAX_FILES_SECONDS)
        seconds = time.monotonic() - hosts.first_request_at
        rows = base.ask("answer = list(Url.objects.filter(is_seed=True).values_list('state', 'expiries'))")
    kept, expiries = sum(state == "kept" for state, _ in rows), sum(count for _, count in rows)
    print(f"Of {len(seeds)} files of {arguments.megabytes} MB, {kept} were kept in {seconds:.0f} s.", end=" ")
    print(f"Expired leases: {expiries}. Peak: {peaks}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["hanging", "files"])
    parser.add_argument("--seconds", type=float, default=90, help="of each crawl; a hang is given up after 60")
    parser.add_argument("--good", type=int, default=10, help="hosts")
    parser.add_argument("--bad", type=int, default=180, help="hosts")
    parser.add_argument("--files", type=int, default=60)
    parser.add_argument("--megabytes", type=int, default=40, help="of each file")
    arguments = parser.parse_args()
    for part in (hanging, files):
        if arguments.only in (None, part.__name__):
            part(arguments)


if __name__ == "__main__":
    main()
