"""Turns bytes into a Document."""
