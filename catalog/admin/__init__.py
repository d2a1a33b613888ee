"""Importing a module registers its pages with the admin."""

from catalog.admin import decisions, resources

__all__ = ["decisions", "resources"]
