"""HLS playlists (RFC 8216), which tell whether a stream is live without any of its video."""

import re
from datetime import datetime
from hashlib import blake2b

from crawler.judging.webcams.snapshots import ImageSnapshot
from crawler.reading.document import Unreadable

MAX_PLAYLIST_BYTES = 500_000

_VARIANT = re.compile(rb"^#EXT-X-STREAM-INF[^\n]{0,1000}\s{1,9}([^#\s]\S{0,2000})", re.MULTILINE)
_TOKEN = re.compile(rb"\?\S*")


def first_variant(playlist: bytes) -> str:
    """The address of the first stream, if the playlist only lists others."""
    match = _VARIANT.search(playlist)
    return match[1].decode(errors="replace") if match else ""


def examine(playlist: bytes, at: datetime) -> ImageSnapshot:
    """Raises Unreadable unless the stream is running. A frozen one lists the same segments, with new tokens at most."""
    if b"#EXTINF" not in playlist:
        raise Unreadable("The address does not give a playlist with any video in it.")
    if b"#EXT-X-ENDLIST" in playlist:
        raise Unreadable("The stream has ended.")
    return ImageSnapshot(at, None, 0, 0, blake2b(_TOKEN.sub(b"", playlist), digest_size=16).hexdigest())
