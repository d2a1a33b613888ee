"""Tells which addresses are one work, and joins them in one resource."""
