from canon.keywords import Role, Term
from catalog.admin.excerpt import MAX_PASSAGES, OPENING_CHARS, highlighted

TERMS = (Term("urban wood", Role.CORE), Term("kiln"))


def test_a_short_text_is_shown_whole_with_its_keywords_marked():
    assert [(piece.text, piece.role) for piece in highlighted("Urban-wood in kilns.", TERMS)] == [
        *(("Urban-wood", "core"), (" in ", ""), ("kilns", "subject"), (".", ""))
    ]


def test_a_long_text_shows_its_opening_and_the_surroundings_of_later_keywords():
    pieces = highlighted("word " * 4000 + ("a hot kiln door " + "word " * 300) * 60, TERMS)
    shown = "".join(piece.text for piece in pieces)
    assert shown.startswith("word " * (OPENING_CHARS // 5))
    assert shown.count("a hot kiln door") == sum(bool(piece.role) for piece in pieces) == MAX_PASSAGES
    assert shown.count("[…]") == MAX_PASSAGES + 1
