"""Lists with filters, whose combinations give endless pages of the same items."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from canon.urls import text_key
from crawler.frontier.parameters.facets import VALUE_SEPARATOR
from crawler.frontier.parameters.parsing import IDENTIFYING, PAGING, SORTING, ParsedAddress, is_token
from crawler.frontier.parameters.samples import MIN_SHARE_OF_A_COPY, PageSample

MAX_BARREN_PAGES = 12
MAX_NAMES = 60
MIN_SIBLINGS = 2
MIN_RESHUFFLED_SHARE = 0.25
MANY_FACETS = 4


@dataclass(slots=True)
class FilteredListing:
    facets: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # the facets, and any other parameters that its pages have
    fewest_filters: int = MAX_NAMES  # of any of its pages: some sites spell out every default
    barren_pages: int = 0  # in a row, that led to nothing new
    is_reshuffled: bool = False  # its pages are made of one another's text, so none is a work

    @property
    def is_exhausted(self) -> bool:
        return self.barren_pages >= MAX_BARREN_PAGES

    def add_page(self, page: ParsedAddress, facets: Sequence[str]) -> None:
        self.facets = sorted({*self.facets, *facets})[:MAX_NAMES]
        self.names = sorted({*self.names, *facets, *page.values})[:MAX_NAMES]
        self.fewest_filters = min(self.fewest_filters, self._filters(page))

    def has_page(self, link: ParsedAddress) -> bool:
        """One script may serve both a list and its items, which then have a parameter of their own."""
        return all(name in self.names for name in link.values)

    def combines_filters(self, link: ParsedAddress) -> bool:
        """Each filter alone, and every page of it, is still worth fetching."""
        return self.has_page(link) and self._filters(link) > max(self.fewest_filters, 1)

    def _filters(self, page: ParsedAddress) -> int:
        return sum(
            len(VALUE_SEPARATOR.split(value))
            for name, value in page.values.items()
            if value and name in self.facets and name.lower() not in PAGING and not is_token(value)
        )


def listing_key(page: ParsedAddress) -> str:
    identity = sorted(pair for pair in page.values.items() if pair[0].lower() in IDENTIFYING)
    return str(text_key(f"{page.path} {identity}"))


def is_reshuffled(page: PageSample, siblings: Sequence[PageSample]) -> bool:
    """Whether much of its text is on some of its siblings. What all of them have is only the site's boilerplate."""
    others = [set(each.sentences) for each in siblings if page.share_in(each) < MIN_SHARE_OF_A_COPY]
    if len(others) < MIN_SIBLINGS or not page.sentences:
        return False
    on_some = set.union(*others) - set.intersection(*others)
    return len(on_some.intersection(page.sentences)) >= MIN_RESHUFFLED_SHARE * len(page.sentences)


def is_another_view(page: PageSample, siblings: Sequence[PageSample]) -> bool:
    """Whether it has the controls of a list, and the title of its siblings. Old sites give every page one title."""
    has_controls = len(page.facets) >= MANY_FACETS or any(name.lower() in SORTING for name in page.facets)
    return has_controls and sum(each.title == page.title for each in siblings) >= MIN_SIBLINGS
