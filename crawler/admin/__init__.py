"""Importing a module registers its pages with the admin."""

from crawler.admin import exclude_site, rules, sites, topics, urls

__all__ = ["exclude_site", "rules", "sites", "topics", "urls"]
