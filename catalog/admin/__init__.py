"""Importing a module registers its pages with the admin."""

from catalog.admin.moderating import decisions, resources

__all__ = ["decisions", "resources"]
