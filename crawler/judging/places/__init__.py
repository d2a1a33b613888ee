"""Where a page says that it is: by its coordinates, then its words, then its domain."""

from crawler.judging.places.locating import locate

__all__ = ["locate"]
