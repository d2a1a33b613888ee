"""The REST API of the catalogue. What needs the crawler is in crawler.api."""
