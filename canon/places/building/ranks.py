"""Taking the rank off an area's name: people say "Trento" for "Provincia autonoma di Trento"."""

import re

from canon.data_files import read_lines
from canon.places.names import DATA

_RANKS = "|".join(sorted((rank for line in read_lines(DATA / "ranks.txt") for rank in line.split("|")), key=len)[::-1])
_RANK = re.compile(rf"^({_RANKS})( (of|di|de|du|des|de la|da|do|del|della))? |[ -]({_RANKS})$", re.IGNORECASE)


def without_rank(name: str) -> str:
    return _RANK.sub("", name)
