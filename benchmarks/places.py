"""How well and how cheaply places are found.

python -m benchmarks.places DATA_FOLDER [--held-out], where the folder holds webcam-places and webcam-pages.

Every second title, and half of the newer pages' sites, are read only with --held-out.
"""

import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import psutil

from benchmarks.webcams import halves, read_pages
from canon.places.countries import country_name
from canon.places.distance import distance_km
from canon.places.place import Place
from crawler.judging.places import locate
from crawler.reading.document import Document

RIGHT_WITHIN_KM = 161


def is_right(place: Place | None, row: dict) -> bool:
    if place is None or place.lat is None:
        return False
    return distance_km(place.lat, place.lon, row["lat"], row["lon"]) <= RIGHT_WITHIN_KM


def names_a_town(place: Place | None) -> bool:
    """Anything finer than a region counts, even a town that is only read off the page and has no point of its own."""
    if place is None:
        return False
    return place.confidence >= 0.5 or place.name not in (place.region, country_name(place.country))


def report(label: str, answers: Sequence[tuple[Place | None, dict]]) -> None:
    towns = [is_right(*answer) for answer in answers if names_a_town(answer[0])]
    points = [is_right(place, row) for place, row in answers if place and place.lat is not None]
    print(
        f"{label:24} {sum(points):4} of {len(answers):4} placed ({sum(points) / len(answers):.3f}); "
        f"right: {mean(towns):.3f} of {len(towns)} towns, {mean(points):.3f} of {len(points)} points"
    )


def main(folder: Path, held_out: bool = False) -> None:
    pages = read_pages(folder, held_out)
    lines = (folder / "webcam-places/gold.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    before = psutil.Process().memory_info().rss

    titles = [(locate(Document("", "html", row["title"], "")), row) for row in (rows if held_out else rows[0::2])]
    parts = {"all": titles, "tuning half": titles[0::2], "held-out half": titles[1::2]}
    for label, part in (parts if held_out else {"tuning half": titles}).items():
        report(f"titles, {label}", part)

    answers, milliseconds = [], []
    for document, row in pages:
        start = time.process_time()
        answers.append((locate(document), row))
        milliseconds.append(1000 * (time.process_time() - start))
    for label, part in halves([answer for answer in answers if answer[1]["lat"] is not None]):
        report(f"pages, {label}", part)
    print(f"CPU for a page: mean {mean(milliseconds):.1f} ms, longest {max(milliseconds):.1f} ms")
    print(f"Memory added: {(psutil.Process().memory_info().rss - before) / 1e6:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--held-out" in sys.argv)
