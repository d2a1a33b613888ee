"""Data files that come inside other packages."""

import gzip
import json
from importlib.metadata import distribution
from pathlib import Path
from typing import Any


def packaged_json(package: str, filename: str) -> Any:
    """Read without importing the package, whose own loader would be slower or might download."""
    data = Path(str(distribution(package).locate_file(filename))).read_bytes()
    return json.loads(gzip.decompress(data) if filename.endswith(".gz") else data)
