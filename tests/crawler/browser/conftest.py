import shutil
from pathlib import Path

import pytest

from tests.conftest import unavailable

PACKAGES = Path(__file__).parents[2] / "node_modules"


@pytest.fixture
def chromium(settings):
    """Sets KB_BROWSER."""
    settings.KB_BROWSER = shutil.which("chromium") or unavailable("Chromium on the PATH")
    return settings.KB_BROWSER


@pytest.fixture
def npm_file():
    if not PACKAGES.is_dir():
        unavailable("the packages of tests/package.json")
    return lambda path: (PACKAGES / path).read_bytes()
