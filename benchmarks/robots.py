"""How many robots.txt cases get the right answer: python -m benchmarks.robots DATA_FOLDER

The folder holds gold.jsonl, whose rows have `robots_b64`, `url`, `agent` and `allowed`.
"""

import argparse
import base64
import json
from pathlib import Path

from canon.urls import address
from crawler.fetching.robots import RobotsRules, robots_text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    lines = (parser.parse_args().folder / "gold.jsonl").read_text(encoding="utf-8").splitlines()
    right = 0
    for case in map(json.loads, lines):
        text = robots_text(base64.b64decode(case["robots_b64"]))
        # The crawler only ever asks about canonical addresses.
        url = address(case["url"]) or case["url"]
        if RobotsRules(text, case["agent"]).allows(url) == case["allowed"]:
            right += 1
        else:
            print(f"Wrong: {case['agent']} {'may' if case['allowed'] else 'may not'} fetch {url} under {text!r}")
    print(f"{right} of {len(lines)} cases right")
    return 0 if right == len(lines) else 1


if __name__ == "__main__":
    raise SystemExit(main())
