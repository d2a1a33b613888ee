"""Keeps the manual in step with the product."""

import re
from pathlib import Path

import pytest

from knowledgebase.console import OVERVIEW

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def found(pattern, path):
    return set(re.findall(pattern, path.read_text(encoding="utf-8"), re.MULTILINE))


def anchors(page):
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in found(r"^#+ (.*)", page)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in found(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    assert found(r"^\|.*\]\(docs/([\w-]+\.md)\)", PAGES[0]) == {page.name for page in PAGES[1:]}


def test_the_settings_that_are_read_are_those_that_are_explained():
    read = set().union(*(found(r'"(KB_[A-Z_]*[A-Z])"', path) for path in (ROOT / "knowledgebase").glob("*.py")))
    assert found(r"^\| `(KB_\w+)`", ROOT / "docs/settings.md") == read


def test_every_admin_page_links_to_the_same_glossary(admin_client):
    assert 'href="/admin/glossary/"' in admin_client.get("/admin/auth/user/").text
    shown = set(re.findall(r">(.+)</dt><dd>(.+)</dd>", admin_client.get("/admin/glossary/").text))
    assert shown == found(r"^\| (?!Word|---)(.+) \| (.+) \|$", ROOT / "docs/glossary.md")


def test_every_command_in_the_help_is_explained():
    listed = set(re.findall(r"^  (\w+)  ", OVERVIEW, re.MULTILINE))
    assert "crawl" in listed
    assert listed <= found(r"[|,] `(\w+)", ROOT / "docs/commands.md")
