"""Measures how well records are read, on real sites, reports, papers and web articles, and fails below a floor.

python .ci/floors.py FOLDER

FOLDER holds `records`, with its `measure.py`, and `eval`. The floors are in floors.toml.
"""

import runpy
import sys
import tomllib
from pathlib import Path

from benchmarks.reading import check_article, check_paper, measure
from crawler.reading.reader import Reader


def main(folder):
    records = runpy.run_path(str(folder / "records" / "measure.py"))
    shares = {"sites": records["measure_sites"](), "reports": records["measure_reports"]()}
    with Reader() as reader:
        for name, check in (("papers", check_paper), ("web-articles", check_article)):
            shares[name] = measure(folder / "eval" / name, check, reader, show_misses=False)
    floors = tomllib.loads(Path(__file__).with_name("floors.toml").read_text(encoding="utf-8"))
    fallen = [
        f"{name}: {measure_name} is {shares[name][measure_name]:.2f}, under its floor of {floor}."
        for name, each in floors.items()
        for measure_name, floor in each.items()
        if shares[name][measure_name] < floor
    ]
    sys.exit("\n".join(fallen) or 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
