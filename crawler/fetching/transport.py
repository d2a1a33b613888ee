"""What the crawler needs from whatever makes its requests."""

from collections.abc import Callable, Mapping
from typing import Protocol, Self

from crawler.fetching.response import Response


class Transport(Protocol):
    """Makes single requests, from any thread. URL rules, robots.txt, pauses and redirects are the caller's business."""

    def get(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        max_bytes: int | None = None,
        truncate: bool = False,
        want: Callable[[str], bool] | None = None,
    ) -> Response:
        """Any status is a Response. Raises FetchError if there is none. `Fetcher.get` describes the options."""

    def close(self) -> None: ...

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None: ...
