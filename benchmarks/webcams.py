"""Precision and recall of the webcam judge and of each detector, from HTML alone.

python -m benchmarks.webcams DATA_FOLDER [--held-out], where the folder holds webcam-pages.

Half of the newer pages' sites are held out. Without --held-out they are not read, so that nothing is tuned on them.
"""

import json
import sys
import time
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from crawler.judging.assessment import TopicConfig, Verdict
from crawler.judging.webcams.detectors.text import TextDetector, text_of, train
from crawler.judging.webcams.judge import WebcamJudge
from crawler.judging.webcams.page import take_apart
from crawler.reading.document import Document, Source
from crawler.reading.reader import Reader

OLD, TUNING, HELD_OUT = "old pages", "new, tuning half", "new, held-out half"


def read_pages(folder: Path, held_out: bool = False) -> list[tuple[Document, dict]]:
    """Each page with its answers, and with its `part`: OLD, TUNING or, if asked for, HELD_OUT."""
    pages = folder / "webcam-pages"
    rows = [json.loads(line) for line in (pages / "gold.jsonl").read_text(encoding="utf-8").splitlines()]
    rows = [row for row in split(rows) if held_out or row["part"] != HELD_OUT]
    sources = [Source((pages / row["file"]).read_bytes(), filename=row["file"]) for row in rows]
    with Reader() as reader:
        return [(reader.study(source, reader.skim(source)), row) for source, row in zip(sources, rows, strict=True)]


def repository(row: dict) -> str:
    return "/".join(row["source"].split("/")[:2])


def is_new(row: dict) -> bool:
    """Newer pages are numbered from 100. Older ones are named by a hash of ten digits."""
    return len(Path(row["file"]).stem) < 10


def split(rows: Sequence[dict]) -> list[dict]:
    """The newer pages are split by their site, since that predicts their label."""
    sites = sorted({repository(row) for row in rows if is_new(row)}, key=lambda site: sha256(site.encode()).digest())
    parts = {site: TUNING if place < len(sites) / 2 else HELD_OUT for place, site in enumerate(sites)}
    return [row | {"part": parts[repository(row)] if is_new(row) else OLD} for row in rows]


def halves(results: Sequence[tuple]) -> Iterator[tuple[str, Sequence[tuple]]]:
    """All the results, and then each part's. A result's second item is its page's row."""
    yield "all", results
    for part in (OLD, TUNING, HELD_OUT):
        if some := [result for result in results if result[1]["part"] == part]:
            yield part, some


def report(label: str, results: Sequence[tuple[bool, dict]], wanted: bool = True) -> None:
    said = [row["webcam"] == wanted for fired, row in results if fired]
    there = sum(row["webcam"] == wanted for _, row in results)
    precision = sum(said) / len(said) if said else float("nan")
    print(
        f"{label:44} precision {precision:.2f} ({sum(said)}/{len(said)})  recall {sum(said) / there:.2f} (of {there})"
    )


def report_text(pages: Sequence[tuple[Document, dict]]) -> None:
    texts = [(text_of(take_apart(document)), row) for document, row in pages]
    for k in (0.1, 1.0):
        untrained = TextDetector(k=k)
        report(f"text, k = {k}, shipped examples", [(untrained.log_odds(text) > 0, row) for text, row in texts])
        results = []
        for text, row in texts:
            others = [(f"{d.title} {d.text}", r["webcam"]) for d, r in pages if repository(r) != repository(row)]
            results.append((TextDetector(train(others), k).log_odds(text) > 0, row))
        report(f"text, k = {k}, taught by the other sites", results)


def main(folder: Path, held_out: bool = False) -> None:
    pages = read_pages(folder, held_out)
    judge = WebcamJudge(TopicConfig(kind="webcams"))
    start = time.process_time()
    assessed = [(judge.assess(document), row) for document, row in pages]
    milliseconds = 1000 * (time.process_time() - start) / len(pages)
    for label, part in halves(assessed):
        verdicts = [(assessment.verdict is Verdict.QUEUE, row) for assessment, row in part]
        report(f"judge, {label}", verdicts)
        report("    without js-external", [verdict for verdict in verdicts if verdict[1]["technique"] != "js-external"])
    fired = [({(signal.name, signal.points > 0) for signal in assessment.signals}, row) for assessment, row in assessed]
    for name, is_for in sorted({signal for signals, _ in fired for signal in signals}):
        label = f"{name}, {'for' if is_for else 'against'}"
        report(label, [((name, is_for) in signals, row) for signals, row in fired], wanted=is_for)
    report_text(pages)
    print(f"CPU for a page: {milliseconds:.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--held-out" in sys.argv)
