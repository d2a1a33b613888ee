"""Serves a topic to libraries by OAI-PMH 2.0."""
