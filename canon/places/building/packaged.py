"""Data files that come inside other packages."""

import gzip
import json
from collections.abc import Callable
from importlib.metadata import distribution
from typing import Any


def packaged_json(package: str, filename: str, object_hook: Callable[[dict[str, Any]], Any] | None = None) -> Any:
    """Read without importing the package, whose own loader would be slower or might download."""
    path = str(distribution(package).locate_file(filename))
    with (gzip.open if filename.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        return json.load(file, object_hook=object_hook)
