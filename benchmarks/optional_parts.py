"""The memory that each optional part adds to a worker at its peak, with the programs that it starts. Linux only."""

import argparse
import multiprocessing
import os
import re
import shutil
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from canon.encoder import OnnxEncoder
from canon.places.finder import find_place
from canon.places.gazetteer import built_index
from canon.places.mentions import Passage
from crawler.fetching.browser.chromium import Chromium
from crawler.fetching.response import Response
from crawler.reading.document import Source
from crawler.reading.reader import Reader
from tests.files import Text
from tests.scans import scanned

SAMPLE_SECONDS = 0.2
HOLD_SECONDS = 2
TEXT = "Gulls nest on the cliffs of Dover, and on the roofs of Aberdeen, Bergen and San Francisco. "
PAGE = (
    f"<!doctype html><title>Gulls</title><body><script>document.body.innerHTML = '<p>{TEXT}</p>'.repeat(500)</script>"
)


def footprint():
    """Of this process and all below it. A mapped file counts once and in full, whoever else uses it."""
    anonymous, files = 0, {}
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with suppress(psutil.Error, OSError, TypeError):  # it has just ended
            rollup = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
            anonymous += 1024 * int(re.search(r"Pss_Anon:\s+(\d+)", rollup)[1])
            for mapped in process.memory_maps():
                files[mapped.path] = max(files.get(mapped.path, 0), mapped.rss - mapped.anonymous)
    return anonymous + sum(files.values())


def measure(name, work, *arguments):
    before = peak = footprint()
    process = multiprocessing.get_context("fork").Process(target=work, args=arguments)
    process.start()
    while process.is_alive():
        peak = max(peak, footprint())
        time.sleep(SAMPLE_SECONDS)
    print(f"{name}: {'failed' if process.exitcode else f'{(peak - before) / 1e6:.0f} MB'}", flush=True)


def encode(folder):
    encoder = OnnxEncoder(folder.name, folder)
    encoder.encode([TEXT * 20], 512)
    encoder.phrases([TEXT] * 200)
    time.sleep(HOLD_SECONDS)


def place():
    assert find_place([Passage("A webcam in San Francisco, California", "title")])
    time.sleep(HOLD_SECONDS)


def read_scan(scan):
    with Reader(ocr=True) as reader:
        assert "Dover" in reader.skim(Source(scan)).text


def render(program):
    with closing(Chromium(program)) as browser:
        page = Response("http://127.0.0.1/", 200, {"content-type": "text/html"}, PAGE.encode())
        for _ in range(3):
            assert browser.render(page, lambda _: None).count("Dover") > 100  # every request is refused


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help="a folder with a copy of a sentence model")
    model = parser.parse_args().model
    if model:
        measure("The sentence model, in each process that uses it", encode, model)
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        measure("Indexing the gazetteer, once on each machine", built_index)
        measure("Placing a page", place)
    if shutil.which("tesseract"):
        measure("Tesseract and its parser process, on a full page", read_scan, scanned([Text(TEXT * 30, size=12)]))
    if program := shutil.which("chromium") or shutil.which("chromium-browser"):
        measure("One browser, on a small page", render, program)


if __name__ == "__main__":
    main()
