"""Addresses that come from outside the crawl: web searches, OpenAlex, imported resources and visitors' suggestions."""
