"""Importing a module registers its pages with the admin."""
