"""How the sentence model steers a crawl."""

from crawler.judging.learned.words import ApprovedWords
from crawler.judging.links import likeness
from crawler.judging.links.features import LinkFeatures, LinkObservation, gather, revise, vector_in
from crawler.judging.links.likeness import LinkEncoder, link_text
from crawler.judging.links.model import LinkCandidate, LinkModel, train_links
from tests.crawling import crawl, elsewhere, url_at
from tests.encoders import WordEncoder, turn_on


def clue(vector):
    return LinkObservation(0, LinkFeatures(referrers=1, attention=0.1), vector)


def leads(encoder, *texts):
    vectors = encoder.vectors(texts, pages=1)
    return [LinkCandidate(gather(b"", clue(vector)), "", "http://a.example/") for vector in vectors]


def test_a_link_like_those_that_paid_comes_first_and_another_models_vector_counts_for_nothing():
    encoder = LinkEncoder(WordEncoder("oak elm", "ferry tram"), "anything")
    arrays = train_links(leads(encoder, *["oak", "ferry"] * 10), [1, 0] * 10, ApprovedWords(), encoder)
    other = WordEncoder("oak elm")
    other.name = "another"

    asked = leads(encoder, "elm", "", "tram") + leads(LinkEncoder(other, ""), "elm")
    elm, unknown, tram, foreign = LinkModel(arrays, ApprovedWords()).priorities(asked)

    assert elm > unknown == foreign > tram


def test_the_topics_own_words_order_the_links_of_its_seed(topic, site, settings, monkeypatch):
    turn_on(WordEncoder("wood lumber sawmill kiln oak"), settings, monkeypatch)
    crawl(topic, site.serve("/", elsewhere("Home", ("/a", "oak"), ("/b", "ferry"))), max_pages=1)
    assert url_at(topic, site.url("/a")).priority > 2 * url_at(topic, site.url("/b")).priority


def test_only_the_best_texts_are_encoded_once_each_and_the_cache_is_bounded(monkeypatch):
    for name, value in {"FIRST_TEXTS": 2, "TEXTS_PER_PAGE": 1, "CACHED_TEXTS": 2}.items():
        monkeypatch.setattr(likeness, name, value)
    encoder = LinkEncoder(model := WordEncoder(), "topic")

    assert list(map(bool, encoder.vectors(["oak", "elm", "oak", "ash"], pages=1))) == [True, True, True, False]
    assert list(map(bool, encoder.vectors(["oak", "ash", "yew"], pages=1))) == [True, True, False]
    assert sorted(model.encoded[1:]) == ["ash", "elm", "oak"]
    assert encoder.vectors(["elm"], pages=0) == [b""]


def test_the_best_links_vector_outlasts_further_links_and_decisions():
    evidence = gather(gather(b"", clue(b"first")), clue(b"best"), is_best=True)
    evidence = gather(gather(evidence, clue(b"weaker")), clue(b""), is_best=True)
    assert vector_in(revise(evidence, 0, 1)) == b"best"


def test_a_links_text_takes_in_its_files_name():
    assert link_text("Download", "http://a.example/files/soil-guide.pdf?v=2") == "download soil guide"
    assert link_text("Soil guide", "http://a.example/soil/index.html") == "soil guide"
