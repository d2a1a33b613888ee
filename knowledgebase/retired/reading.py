"""Released functions of crawler.reading that nothing of ours uses."""

from collections.abc import Sequence

from crawler.reading.organisations import organisations_in
from crawler.reading.pdf.layout import Sheet
from crawler.reading.pdf.title import Title


def organisation_on(sheets: Sequence[Sheet], title: Title) -> str:
    """The most prominent body that the title's page names."""
    lines = sorted((line for line in sheets[title.page].lines if line not in title.lines), key=lambda line: -line.size)
    return next((name for line in lines for name in organisations_in(line.text)), "")
