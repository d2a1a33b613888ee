"""The words of a link: those of its anchor and of its address."""

import math
import re
import string
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import unquote

from canon.data_files import read_table
from canon.plurals import singular

MAX_WORDS = 12  # of one link
MAX_NAME_CHARACTERS = 200
SHAPE_CHARACTERS = 8
SHAPE_WEIGHT = 0.5
SITE_WEIGHT = 0.15
CACHED_LINKS = 8000  # each is weighed again by every new model, and then trains the next

_WORD = re.compile(r"[^\W\d_]{2,20}")
_SHAPES = str.maketrans(string.ascii_uppercase + string.ascii_lowercase + string.digits, "A" * 26 + "a" * 26 + "0" * 10)
_REPEATED = re.compile(r"(.)(?=\1)")


def name(anchor: str, url: str) -> str:
    """What a link calls its target. The host and the folders are left out, since a whole site shares them."""
    last_part = url.rstrip("/").rpartition("/")[2]
    return f"{anchor[:MAX_NAME_CHARACTERS]} | {unquote(last_part[:MAX_NAME_CHARACTERS])}"


@lru_cache(CACHED_LINKS)
def traits(anchor: str, url: str) -> Mapping[str, float]:
    """What the model can learn to like or dislike in a link, each with how much it counts. Only words have no colon."""
    words = dict.fromkeys(map(singular, _WORD.findall(name(anchor, url).lower())[:MAX_WORDS]))
    found = dict.fromkeys(words, 1 / math.sqrt(len(words) or 1))
    # "Aa Aa" is a proper name, "a a" a common one, and "0" a page of a list.
    found["shape:" + _REPEATED.sub("", anchor[:MAX_NAME_CHARACTERS].translate(_SHAPES))[:SHAPE_CHARACTERS]] = (
        SHAPE_WEIGHT
    )
    host, *folders = url.partition("://")[2].split("/", 2)
    found[f"site:{host}"] = SITE_WEIGHT
    if len(folders) > 1:
        found[f"folder:{host}/{folders[0]}"] = SITE_WEIGHT
    return found


@cache
def known_words() -> dict[str, float]:
    """The words that say something about a link whatever the topic, each with its weight before any learning."""
    groups = read_table(Path(__file__).parent / "data" / "words.toml")
    return {singular(word): group["weight"] for group in groups.values() for word in group["words"].split()}
