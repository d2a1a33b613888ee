"""Turns a Document into an Assessment, with no I/O."""
