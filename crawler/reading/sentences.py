"""Splits text into sentences."""

from sentencex import segment

from crawler.reading.wordlists import words


def sentences(text: str) -> list[str]:
    """The sentences in order. None runs on from one line to the next, since each line is a paragraph."""
    found: list[str] = []
    for line in text.split("\n"):
        for number, piece in enumerate(filter(None, map(str.strip, segment("en", line)))):
            if number and _continues(found[-1], piece):
                found[-1] += " " + piece
            else:
                found.append(piece)
    return found


def _continues(sentence: str, piece: str) -> bool:
    """Whether the split came after an abbreviation that the library does not know, such as "spp."."""
    last_word = sentence.rpartition(" ")[2].lower().strip("(.")
    is_abbreviated = sentence.endswith(".") and last_word in words("language", "abbreviations")
    is_opening = piece.partition(" ")[0].lower() in words("language", "sentence_starters")
    return piece[0].islower() or (is_abbreviated and not is_opening)
