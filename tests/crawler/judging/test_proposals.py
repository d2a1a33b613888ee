import re

import pytest

from canon.keywords import Role
from crawler.judging.phrases import key_phrases
from crawler.judging.proposals import MAX_SAMPLE_CHARS, propose_keywords
from crawler.judging.word_frequency import WordFrequencies

TEXTS = [
    "Most people have never heard of urban lumber. A sawmill cuts it, and a kiln is used for the boards.",
    "Urban lumber is made when a street tree is taken down. This year the sawmill had more than it could use.",
    "We sell urban lumber to people all over the world. Each of our slabs has been in the kiln.",
    "The time for urban lumber has come. People like slabs, and the sawmills know it.",
    "Is urban lumber any good? Ask the people who make a dovetail with it.",
    "Urban lumber was on show at the sawmill this year.",
]


@pytest.fixture(scope="module")
def proposals():
    return {proposal.text: proposal for proposal in propose_keywords([text + " And so on." * 60 for text in TEXTS])}


def test_rake_ends_phrases_at_stop_words_and_marks_and_puts_the_longest_first():
    text = "A kiln is used for reclaimed barn wood, and for slabs."

    assert key_phrases(text, WordFrequencies(text)) == ["reclaimed barn wood", "slabs", "kiln"]


def test_phrases_common_to_most_examples_are_core_and_the_others_subject(proposals):
    assert proposals["urban lumber"].role is proposals["sawmill"].role is Role.CORE
    assert Role.SUBJECT in {proposals["kiln"].role, proposals["slabs"].role}


def test_each_has_its_counts_with_plurals_pooled_and_a_sample_sentence(proposals):
    sawmill = proposals["sawmill"]

    assert (sawmill.documents, sawmill.count) == (4, 4)
    assert sawmill.sample == "A sawmill cuts it, and a kiln is used for the boards."


def test_everyday_words_parts_of_phrases_and_words_of_one_example_are_left_out(proposals):
    assert not proposals.keys() & {"people", "year", "urban", "lumber", "dovetail"}


def test_a_sample_from_an_endless_sentence_is_cut_around_the_phrase():
    best = propose_keywords(["and so on " * 200 + "the sawmill " + "and so on " * 200])[0]

    assert "sawmill" in best.sample
    assert len(best.sample) <= MAX_SAMPLE_CHARS + 2


@pytest.mark.parametrize("texts", [[], [""], ["?!"], ["the of and"]])
def test_examples_with_no_words_of_note_give_nothing(texts):
    assert propose_keywords(texts) == []


def lesson(number, more=""):
    return (
        f"In lesson {number} the spatial data show the peat. The peat is deep, and the data on peat are spatial. {more}"
    )


def proposed(texts, *more):
    return {proposal.text: proposal for proposal in propose_keywords(texts, *more)}


def test_code_and_lines_that_every_page_repeats_are_left_out():
    code = "\nplot(x, xlab = paste0(depth))\n%numpy inline\nimport numpy"
    code += "\n## tibble 3\nCall read_bog() or np.mean to see it as it is now."
    texts = [lesson(number, f"{code} {number}\nSign up for our gazette today") for number in range(6)]
    assert not re.search("xlab|paste0|numpy|tibble|read_bog|np|gazette", " ".join(proposed(texts)))


def test_a_generic_word_is_neither_core_nor_ticked_and_nor_is_a_word_of_few_texts():
    found = proposed([lesson(number, "It has a hummock." * (number < 2)) for number in range(12)])
    assert found["peat"].is_sure
    assert not found["hummock"].is_sure
    assert (found["spatial data"].role, found["spatial data"].is_sure) == (Role.SUBJECT, False)


def test_what_only_one_of_several_sites_says_is_left_out():
    texts = [lesson(number, "It is in the bogcast." * (number < 3)) for number in range(9)]
    assert "bogcast" in proposed(texts, list("abcabcabc"))
    assert "bogcast" not in proposed(texts, list("aaabbbccc"))
