"""Finds texts that are nearly the same."""

from canon.urls import text_key


def fingerprints(text: str) -> tuple[int, ...]:
    return (text_key(text),) if len(text) > 300 else ()


def is_near_copy(a: str, b: str) -> bool:
    return a.split() == b.split()
