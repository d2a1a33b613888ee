"""Searching by meaning, with the extra `semantic`: a model, the vectors that it gives resources, and the nearest."""
