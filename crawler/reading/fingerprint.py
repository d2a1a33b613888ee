"""Finds texts that are nearly the same.

Texts that share a fingerprint are candidates, and `is_near_copy` decides. Fingerprints are stored, so they are made
only of arithmetic that no library's next version can change.
"""

import re
from hashlib import blake2b
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

MIN_WORDS = 50

_SHINGLE_WORDS = 4
# Two texts with 80% of their shingles in common share one of these bands 99.5 times in 100.
_BANDS = 10
_ROWS = 4
_FINGERPRINTED_CHARS = 20_000
_COMPARED_CHARS = 400_000
_MIN_SHARE_OF_BOTH = 0.8
_STRETCH_SHINGLES = 30

_IDEOGRAPH = re.compile("([\u3040-\u30ff\u4e00-\u9fff\u0e00-\u0e7f])")
_FOLDED = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()
_TYPOGRAPHY = re.compile("[\xa0-\xbf\u2000-\u206f]")
_MULTIPLIERS = np.array(
    [int.from_bytes(blake2b(bytes([number]), digest_size=8).digest()) | 1 for number in range(_BANDS * _ROWS)],
    dtype=np.uint64,
)


def fingerprints(text: str) -> tuple[int, ...]:
    """MinHash band keys that fit a signed 64-bit column. A text too short to tell has none."""
    shingles = _shingles(text[:_FINGERPRINTED_CHARS])
    if not len(shingles):
        return ()
    smallest = np.multiply.outer(_MULTIPLIERS, shingles).min(axis=1).astype(">u8")
    bands = smallest.reshape(_BANDS, _ROWS)
    return tuple(int.from_bytes(blake2b(band.tobytes(), digest_size=8).digest(), signed=True) for band in bands)


def is_near_copy(a: str, b: str) -> bool:
    """Whether two texts are one work, give or take a header, a footer and small corrections."""
    ours, theirs = _shingles(a[:_COMPARED_CHARS]), _shingles(b[:_COMPARED_CHARS])
    if not len(ours) or not len(theirs):
        return False
    ours_shared, theirs_shared = _among(ours, theirs), _among(theirs, ours)
    if min(ours_shared.mean(), theirs_shared.mean()) < _MIN_SHARE_OF_BOTH:
        return False
    # Short pages of one site can be mostly boilerplate. What gives them away is that each has a passage of its own
    # at the same place, which is no small part of it.
    own = min(_longest_gap(ours_shared), _longest_gap(theirs_shared))
    return own < max(_STRETCH_SHINGLES, len(ours) // 20)


def _shingles(text: str) -> NDArray[np.uint64]:
    """A hash of each run of a few words, in order."""
    if not text.isascii():
        text = _IDEOGRAPH.sub(r" \1 ", _TYPOGRAPHY.sub(" ", text.lower()))
    words = text.encode(errors="replace").translate(_FOLDED).split()
    if len(words) < MIN_WORDS:
        return np.empty(0, dtype=np.uint64)
    hashes = np.fromiter(map(crc32, words), dtype=np.uint64, count=len(words))
    shingles = np.zeros(len(words) - _SHINGLE_WORDS + 1, dtype=np.uint64)
    for offset in range(_SHINGLE_WORDS):
        shingles = (shingles ^ hashes[offset : offset + len(shingles)]) * _MULTIPLIERS[offset]
        shingles ^= shingles >> np.uint64(32)
    return shingles


def _among(shingles: NDArray[np.uint64], others: NDArray[np.uint64]) -> NDArray[np.bool_]:
    ordered = np.sort(others)
    return np.asarray(ordered[np.searchsorted(ordered, shingles) % len(ordered)] == shingles)


def _longest_gap(shared: NDArray[np.bool_]) -> int:
    return int(np.diff(np.flatnonzero(np.concatenate(([True], shared, [True])))).max()) - 1
