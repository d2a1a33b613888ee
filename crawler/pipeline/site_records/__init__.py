"""Chooses the records of finds by what the rest of their site shows."""
