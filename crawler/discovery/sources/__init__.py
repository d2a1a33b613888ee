"""Watches the pages, feeds, sitemaps and OAI-PMH repositories that a curator has named."""
