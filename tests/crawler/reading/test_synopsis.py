import subprocess
import sys

from crawler.reading.document import Document
from crawler.reading.sentences import sentences
from crawler.reading.synopsis import synopsis

OPENING = "The town has many old trees along its streets."
FILLER = "The council met on a wet day to talk. Some of the members came late to it. The hall was rather cold by then."
ON_TOPIC = ["A sawmill can turn the logs into boards.", "Each sawmill pays for itself in two years."]


def weigh(text):
    return text.count("sawmill")


def synopsis_of(*lines, **fields):
    return synopsis(Document("", "text", "Trees", "\n".join(lines), **fields), weigh)


def test_an_abstract_is_the_synopsis():
    assert synopsis_of(OPENING, abstract="We sawed logs.") == "We sawed logs."


def test_the_opening_and_the_sentences_on_the_topic_are_kept_in_order():
    found = sentences(synopsis_of(OPENING, FILLER, ON_TOPIC[0], FILLER.replace("The", "That"), ON_TOPIC[1]))
    assert len(found) <= 4
    assert [found[0], *found[-2:]] == [OPENING, *ON_TOPIC]


def test_notices_captions_and_references_are_left_out():
    notice, caption = "This sawmill site uses cookies to count you.", "Figure 2. The sawmill is at work in the yard."
    reference = "A study of the sawmill in the small town."
    assert synopsis_of(notice, OPENING, caption, FILLER, "References", reference).count("sawmill") == 0


def test_a_sentence_that_only_shares_a_word_with_notices_is_kept():
    for opening in ("See the old town from the top of the hill.", "This book explains the baking of cookies at home."):
        assert synopsis_of(opening, FILLER).startswith(opening)
    assert synopsis_of("See the other guide for more on the old town.", OPENING, FILLER).startswith(OPENING)


def test_a_manual_gives_its_own_paragraphs_without_notes_or_code(read_page):
    text = (
        "<p><strong>Source code:</strong> Lib/kiln.py</p><p>kiln is a library to plan how <code>boards</code> dry.</p>"
        "<div class='admonition'><p>This does not work on\nsome of the platforms.</p></div>"
        "<pre>Call it like this to dry the wood.</pre><p>It knows the schedules for most woods.</p>"
    )
    assert synopsis(read_page(title="kiln — Drying schedules", text=text), weigh) == (
        "kiln is a library to plan how boards dry. It knows the schedules for most woods."
    )


def test_abbreviations_end_no_sentence():
    first = "Dr. Example of the U.S. Forest Service dried ash, e.g. in Fig. 2."
    assert sentences(f"{first} The rest split.") == [first, "The rest split."]
    assert sentences("Approx. 40 Quercus spp. died. Ash did not.") == ["Approx. 40 Quercus spp. died.", "Ash did not."]


def test_finding_sentences_loads_no_science_library():
    script = "from crawler.reading.reader import warm_up; warm_up(); import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"scipy", "sklearn", "nltk", "trafilatura", "pypdfium2"} & set(loaded)


def test_a_name_in_lower_case_may_open_a_sentence_if_the_text_uses_it_in_code():
    opening = "kilnctl queues are made to be like those of a sawmill."
    assert synopsis_of(opening, OPENING, "kilnctl.run(main)").startswith(opening)
    assert opening not in synopsis_of(opening, OPENING)


def test_an_epigraph_a_notice_and_a_note_of_origin_do_not_describe_the_work():
    assert not synopsis_of(
        "“The creation of a thousand forests is in one acorn.”",
        "ATTENTION: this database is only open to our own staff.",
        "This article was first published in the spring issue.",
    )
