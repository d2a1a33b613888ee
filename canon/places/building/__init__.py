"""Indexing the packaged lists of places. This runs once, in a process of its own, as it needs some hundreds of MB."""
