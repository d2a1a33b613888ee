"""The URLs that wait to be fetched, and whose turn it is."""
