"""Reads Office, OpenDocument, RTF and EPUB files."""
