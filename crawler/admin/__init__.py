"""Importing a module registers its pages with the admin."""

from crawler.admin import excluding, rules, sites, topics, urls

__all__ = ["excluding", "rules", "sites", "topics", "urls"]
