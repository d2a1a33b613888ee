"""Learns, for each site, which parameters do not change a page and which only filter a list."""
