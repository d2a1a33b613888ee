"""Probes cameras' images and streams, during a crawl and after approval."""
