"""Telling whether a page shows a webcam, from its code, its words and its images."""
