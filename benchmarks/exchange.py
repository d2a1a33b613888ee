"""The CPU time and peak memory of importing and exporting made-up resources, each with 1,000 characters of text.

python -m benchmarks.exchange [--records N] [--format F]
"""

import argparse
import resource
import time
from pathlib import Path

from benchmarks import scratch


def records(count):
    for number in range(count):
        yield {
            **dict.fromkeys(["publisher", "doi", "language", "type", "place"]),
            "url": f"https://example.org/{number}",
            "other_urls": [],
            "title": f"Urban wood {number}",
            "authors": ["Example, Ann"],
            "published": "2021-08",
            "synopsis": "Boards lose 5% of their width. " * 8,
            "categories": ["Milling"],
            "keywords": [{"keyword": "kiln", "count": 2}],
            "author_keywords": [],
            "referrals": 0,
            "text": "Dry it in the kiln. " * 50,
        }


def report(step, started):
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{step}: {time.process_time() - started:.1f} s of CPU, peak so far {megabytes} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--format", default="jsonl")
    options = parser.parse_args()
    folder = Path(scratch.install())

    from django.core.management import call_command

    from catalog.exchange.formats import FORMATS
    from catalog.models import Topic

    Topic.objects.create(slug="wood", name="Wood")
    path = folder / f"records.{FORMATS[options.format].extension}"
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(FORMATS[options.format].write(records(options.records)))
    started = time.process_time()
    call_command("records", "import", "wood", path, "--status", "approved")
    report("Import", started)
    started = time.process_time()
    with path.open("w", encoding="utf-8", newline="") as file:
        call_command("records", "export", "wood", "--format", options.format, stdout=file)
    report("Export", started)


if __name__ == "__main__":
    main()
