"""The processor time of one request, and of the checks on one link: python -m benchmarks.fetching DATA_FOLDER

The folder holds saved HTML pages, in any subfolders. They are served on loopback, and their links are never fetched.
"""

import argparse
import gzip
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from lxml import html

from canon.urls import address, url_key
from crawler.fetching.client import Fetcher
from crawler.fetching.traps import not_a_document, shape_of, trap
from tests.web import LOOPBACK, Site

ROUNDS = 5


def microseconds_each(work: Callable[[str], object], inputs: Sequence[str]) -> float:
    """Counts this thread only, so the server's share is left out."""
    start = time.thread_time()
    for _ in range(ROUNDS):
        for each in inputs:
            work(each)
    return (time.thread_time() - start) * 1e6 / (ROUNDS * len(inputs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    pages = [path.read_bytes() for path in sorted(folder.rglob("*.html"))]
    pages += [gzip.decompress(path.read_bytes()) for path in sorted(folder.rglob("*.html.gz"))]
    if not pages:
        parser.error("the folder holds no .html or .html.gz files")
    with Site() as site, Fetcher(allowed_networks=LOOPBACK) as fetcher:
        served = [site.serve(f"/{number}", page) for number, page in enumerate(pages)]
        print(f"{len(pages)} pages of {sum(map(len, pages)) / len(pages) / 1000:.0f} kB on average")
        print(f"request: {microseconds_each(fetcher.get, served):.0f} µs")

    links = [str(href) for page in pages for href in html.fromstring(page).xpath("//a/@href")]
    urls = sorted({url for link in links if (url := address(link, "https://example.org/"))})
    today = datetime.now(UTC).date()
    print(f"address: {microseconds_each(lambda link: address(link, 'https://example.org/'), links):.1f} µs")
    for check in (url_key, not_a_document, shape_of):
        print(f"{check.__name__}: {microseconds_each(check, urls):.1f} µs")
    print(f"trap: {microseconds_each(lambda url: trap(url, today=today), urls):.1f} µs")
    print(f"{sum(bool(trap(url, today=today)) for url in urls)} of {len(urls)} addresses are taken for traps")


if __name__ == "__main__":
    main()
