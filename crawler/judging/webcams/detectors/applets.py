"""Java applets, which is how cameras were shown before browsers could refresh a picture."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from math import prod
from typing import Any

from canon.cameras import CameraKind
from canon.data_files import read_table
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import DATA, found
from crawler.judging.webcams.references import Reference

MOST_POINTS = 40

_PICTURE = re.compile(r"\.(jpe?g|cgi|mjpe?g)\b", re.IGNORECASE)


def detect(page: WebcamPage) -> Iterator[Detection]:
    for applet in page.applets:
        chance = _chance(applet)
        if chance < 0.5:
            continue
        written = next(filter(_PICTURE.search, applet.values()), "")
        kind = CameraKind.MJPEG if found("mjpeg", written) else CameraKind.IMAGE
        evidence = f"The applet {applet['code']} is a camera's, with a chance of {chance:.0%}."
        yield Detection(
            "applet", round(MOST_POINTS * chance), evidence, page.cameras(Reference("param", written), kind)
        )


def _chance(applet: Mapping[str, str]) -> float:
    """Bayes's rule, over the clues that the applet has."""
    table = _table()
    subjects = {"class": applet["code"].lower(), "parameter": " ".join(applet)}
    odds: float = prod(
        _smoothed(clue["cameras"], table["cameras"]) / _smoothed(clue["others"], table["others"])
        for clue in table["clue"]
        if re.search(clue["pattern"], subjects[clue["in"]])
    )
    odds *= float(table["prior_odds"])
    return odds / (1 + odds)


def _smoothed(count: int, total: int) -> float:
    return (count + 1) / (total + 2)


@cache
def _table() -> dict[str, Any]:
    return read_table(DATA / "applets.toml")
