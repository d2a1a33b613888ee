"""Precision and recall of the webcam judge and of each detector, from HTML alone.

python -m benchmarks.webcams DATA_FOLDER, where the folder holds webcam-pages.
"""

import json
import sys
import time
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from crawler.judging.assessment import TopicConfig, Verdict
from crawler.judging.webcams.detectors.text import TextDetector, text_of, train
from crawler.judging.webcams.judge import WebcamJudge
from crawler.judging.webcams.page import take_apart
from crawler.reading.document import Document, Source
from crawler.reading.reader import Reader


def read_pages(folder: Path) -> list[tuple[Document, dict]]:
    pages = folder / "webcam-pages"
    rows = [json.loads(line) for line in (pages / "gold.jsonl").read_text(encoding="utf-8").splitlines()]
    sources = [Source((pages / row["file"]).read_bytes(), filename=row["file"]) for row in rows]
    with Reader() as reader:
        return [(reader.study(source, reader.skim(source)), row) for source, row in zip(sources, rows, strict=True)]


def repository(row: dict) -> str:
    return "/".join(row["source"].split("/")[:2])


def halves(results: Sequence[tuple]) -> Iterator[tuple[str, Sequence[tuple]]]:
    """Pages are split by where they came from, since that predicts their label."""
    yield "all", results
    for half, label in enumerate(("tuning half", "other half")):
        yield label, [result for result in results if zlib.crc32(repository(result[1]).encode()) % 2 == half]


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


def main(folder: Path) -> None:
    pages = read_pages(folder)
    judge = WebcamJudge(TopicConfig(kind="webcams"))
    start = time.process_time()
    assessed = [(judge.assess(document), row) for document, row in pages]
    milliseconds = 1000 * (time.process_time() - start) / len(pages)
    for label, part in halves(assessed):
        report(f"judge, {label}", [(assessment.verdict is Verdict.QUEUE, row) for assessment, row in part])
    fired = [({(signal.name, signal.points > 0) for signal in assessment.signals}, row) for assessment, row in assessed]
    for name, is_for in sorted({signal for signals, _ in fired for signal in signals}):
        label = f"{name}, {'for' if is_for else 'against'}"
        report(label, [((name, is_for) in signals, row) for signals, row in fired], wanted=is_for)
    report_text(pages)
    print(f"CPU for a page: {milliseconds:.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
