import random

from crawler.reading.fingerprint import fingerprints, is_near_copy
from tests.files import PROSE


def text(seed, words=600):
    return " ".join(random.Random(seed).choices(PROSE.split(), k=words))


def test_a_copy_with_another_header_and_layout_is_the_same_work():
    copy = "Reprinted by Mill News\n" + text(1).upper().replace(". ", ".\n")
    assert set(fingerprints(copy)) & set(fingerprints(text(1)))
    assert is_near_copy(copy, text(1))


def test_other_texts_in_the_same_words_are_not():
    assert not set(fingerprints(text(1))) & set(fingerprints(text(2)))
    assert not is_near_copy(text(1), text(2))


def test_pages_that_share_only_their_boilerplate_are_not():
    assert not is_near_copy(f"{text(1)} {text(2, 60)}", f"{text(1)} {text(3, 60)}")


def test_a_very_short_text_is_like_no_other():
    assert fingerprints("Contact us") == ()
    assert not is_near_copy("Contact us", "Contact us")
