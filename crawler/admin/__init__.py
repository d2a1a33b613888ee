"""Importing a module registers its pages with the admin."""

from crawler.admin import rules, sites, urls

__all__ = ["rules", "sites", "urls"]
