"""Counts by month of what visitors search for, open and follow. Nothing says who did it."""
