"""Web search through the operator's own SearXNG."""

from crawler.fetching.services.service import Service, ServiceError
from crawler.fetching.wary_json import Json

MAX_PAGES = 10

_ADVICE = {
    401: "Put the user name and password in its address, as in https://name:password@search.example.org.",
    403: "Add json to search.formats in its settings.yml, and restart it.",
    429: "Its limiter allows programs only a few searches an hour. Turn it off, or put this machine on its pass list.",
}


class Searxng:
    def __init__(self, base_url: str, contact_url: str = "") -> None:
        # People paste the address of the search page as often as that of the site.
        base_url = base_url.strip().partition("?")[0].rstrip("/")
        if base_url.count("/") > 2:
            base_url = base_url.removesuffix("/search")
        self._service = Service("SearXNG", base_url, contact_url, _ADVICE)

    def search(self, query: str, limit: int) -> list[str]:
        """The addresses of the first hits, each once. Raises ServiceError, unless earlier pages gave some."""
        hits: list[str] = []
        for page in range(1, MAX_PAGES + 1):
            try:
                new = [url for url in dict.fromkeys(self._page(query, page)) if url not in hits]
            except ServiceError:
                if not hits:
                    raise
                break
            hits += new
            # There is no total, and past the end some engines repeat themselves.
            if not new or len(hits) >= limit:
                break
        return hits[:limit]

    def _page(self, query: str, page: int) -> list[str]:
        answer = self._service.ask("/search", {"q": query, "format": "json", "pageno": page}, expect="results")
        results = answer["results"].elements
        if not results and (silent := answer["unresponsive_engines"].elements):
            raise ServiceError(
                f"SearXNG found nothing, and some of its search engines did not answer: "
                f"{', '.join(map(_engine, silent))}. Try again later.",
                transient=True,
            )
        return [url for result in results if (url := result["url"].url)]


def _engine(failure: Json) -> str:
    """An engine's name comes alone, or paired with the cause."""
    name, *cause = [part.text for part in failure.elements or [failure]]
    return f"{name} ({cause[0]})" if cause else name
