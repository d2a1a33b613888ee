"""Programs written against a release still run. Each file in names/ lists a release's modules, one on a line, with
their public functions, classes and methods. An argument that may be left out ends in "=".
"""

import ast
import inspect
import re
import subprocess
import sys
import warnings
from collections import defaultdict
from functools import reduce
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

from canon.moves import all_paths, current_path
from tests.conftest import unavailable
from tests.factories import make_resource
from tests.released.public_names import PACKAGES, ROOT

DJANGOS_NAMES = {"Command", "DatabaseWrapper", "Migration"}
MYSQL_BACKEND = "knowledgebase.mysql.base"
RELEASED = [
    line.split() for path in Path(__file__).with_name("names").iterdir() for line in path.read_text().splitlines()
]


def accepts(function, arguments):
    """Whether it can be called with these by position and by name, and without those that were optional."""
    by_position, _, by_name = (re.findall(r"\w+=?", part) for part in arguments.partition("*"))
    signature = inspect.signature(function)
    try:
        bound = signature.bind(*by_position, **{each.rstrip("="): each for each in by_name})
        signature.bind(**{each: each for each in by_position + by_name if not each.endswith("=")})
    except TypeError:
        return False
    return all(name == given.rstrip("=") for name, given in bound.arguments.items())


@pytest.mark.parametrize("for_mysql", [False, True])
def test_every_released_name_imports_and_takes_the_same_arguments(for_mysql):
    if for_mysql and not find_spec("MySQLdb"):
        unavailable("mysqlclient")
    broken = []
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        for module_name, *entries in (line for line in RELEASED if (line[0] == MYSQL_BACKEND) == for_mysql):
            module = import_module(module_name)
            for entry in entries:
                name, is_called, arguments = entry.partition("(")
                found = reduce(lambda owner, part: getattr(owner, part, None), name.split("."), module)
                if found is None or (is_called and not accepts(found, arguments)):
                    broken.append(f"{module_name}.{entry}")
    assert broken == []


@pytest.mark.parametrize(
    ("statement", "warning"),
    [
        ("from crawler.reading.pages.page import Page", "pages.page.Page has moved to crawler.reading.html.page.Html"),
        ("from crawler.reading import child", "crawler.reading.child has moved to crawler.reading.parser_process."),
        ("from crawler.reading.document import Link", "has moved to crawler.reading.document.PageLink."),
        ("from crawler.reading.child import *; Child, serve", "has moved to crawler.reading.parser_process.serve."),
    ],
)
def test_a_script_that_uses_an_old_name_is_told_the_new_one_at_its_own_line(statement, warning):
    told = subprocess.run([sys.executable, "-c", statement], cwd=ROOT, capture_output=True, text=True, check=True)
    assert re.search(f"^<string>:1: DeprecationWarning: .*{warning}", told.stderr, re.MULTILINE)


def test_a_name_that_never_existed_is_still_an_error():
    with pytest.warns(DeprecationWarning, match="has moved"), pytest.raises(ImportError):
        from crawler.shift import Shift, Swing  # noqa: F401
    with pytest.raises(ModuleNotFoundError):
        import_module("crawler.swing")


def test_a_stored_path_leads_to_todays_and_back():
    today = current_path("crawler.watching.excluding.save")
    assert today == "crawler.services.exclusions.save"
    assert all_paths(today) >= {today, "crawler.watching.excluding.save"}


def test_no_class_name_has_two_meanings():
    homes = defaultdict(list)
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for name in (node.name for node in ast.parse(path.read_bytes()).body if isinstance(node, ast.ClassDef)):
            homes[name].append(path)
    assert {name for name, paths in homes.items() if len(paths) > 1} == DJANGOS_NAMES


def test_resources_are_still_looked_up_by_their_flag(topic):
    flagged, plain = make_resource(topic), make_resource(topic)
    flagged.flags.create(cause="keyword", about="pallet")
    assert topic.resources.exclude(flag="").get() == topic.resources.get(flag=flagged.flag) == flagged
    assert topic.resources.filter(flag__contains="“pallet”").get() == flagged
    assert topic.resources.get(flag="") == plain
