"""What the frontier learns from the crawl and from moderators."""

from catalog.moderation import decisions
from crawler.judging.learned.words import ApprovedWords
from crawler.judging.links.features import LinkFeatures, LinkObservation, gather
from crawler.judging.links.model import LinkCandidate, LinkModel, train_links
from crawler.learning import links
from crawler.learning.feedback import follow_decisions
from crawler.learning.training import train
from crawler.models import Crawl, Site, Url
from crawler.pipeline import analyse
from crawler.pipeline.context import TopicContext, approved_words
from crawler.pipeline.seeds import offer
from tests.crawling import article, crawl, elsewhere, url_at
from tests.writing import make_verdicts


def lead(anchor, **evidence):
    return LinkCandidate(
        gather(b"", LinkObservation(0, LinkFeatures(referrers=1, attention=0.1, **evidence))),
        anchor,
        "http://a.example/x",
    )


def test_before_any_learning_keywords_and_good_referrers_count_and_housekeeping_does_not():
    leads = [lead("oak", relevance=1, core=1), lead("oak", relevance=1), lead("oak"), lead("privacy")]
    priorities = LinkModel(None, ApprovedWords()).priorities(leads)
    assert priorities == sorted(set(priorities), reverse=True)


def test_the_words_of_links_that_paid_are_learned():
    arrays = train_links([lead("timber")] * 10 + [lead("ferry")] * 10, [1] * 10 + [0] * 10, ApprovedWords())
    timber, unseen, ferry = LinkModel(arrays, ApprovedWords()).priorities(list(map(lead, ("timber", "other", "ferry"))))
    assert timber > unseen > ferry


def test_a_crawl_reorders_what_already_waits(topic, site, monkeypatch):
    monkeypatch.setattr(links, "MIN_PAGES_BETWEEN_TRAININGS", 8)
    site.handle("/good", lambda request: article(request.path))
    site.handle("/poor", lambda request: elsewhere(request.path))
    offered = [(f"/{kind}-{letter}", kind) for letter in "abcdefghij" for kind in ("good", "poor")]
    crawl(topic, site.serve("/", elsewhere("Home", *offered)), max_pages=9)
    assert url_at(topic, site.url("/good-a")).priority > 1.5 * url_at(topic, site.url("/poor-a")).priority


def test_a_verdict_moves_a_pages_links_and_its_site_and_an_undo_moves_them_back(topic, site):
    def standing():
        follow_decisions(topic)
        return round(url_at(topic, site.url("/next")).priority, 5), Site.objects.get().favour

    crawl(topic, site.serve("/", article("Home", "/next")), max_pages=1)
    resource, at_first = topic.resources.get(), standing()
    approval = decisions.approve(resource, None)
    raised = standing()
    assert all(now > before for now, before in zip(raised, at_first, strict=True))
    assert standing() == raised
    decisions.undo(approval, None)
    assert standing() == at_first
    resource.refresh_from_db()
    decisions.reject(resource, None)
    assert all(now < before for now, before in zip(standing(), at_first, strict=True))


def test_a_rejection_for_poor_quality_teaches_the_frontier_nothing(topic, site):
    crawl(topic, site.serve("/", article("Home", "/next")), max_pages=1)
    before = url_at(topic, site.url("/next")).priority
    decisions.reject(topic.resources.get(), None, "poor quality")
    follow_decisions(topic)
    assert (url_at(topic, site.url("/next")).priority, Site.objects.get().rejected) == (before, 0)


def test_waiting_links_are_reordered_by_the_words_of_what_was_approved(topic, site):
    def priorities():
        links.learn_links(TopicContext(topic), Crawl.objects.get(), 1)
        return [url_at(topic, site.url(f"/{word}")).priority for word in words]

    words = ("dovetails", "harpsichord", "people")  # in the approvals; in no document; everywhere
    crawl(topic, site.serve("/", article("Home", *((f"/{word}", word) for word in words))), max_pages=1)
    before = priorities()
    assert len(set(before)) == 1
    make_verdicts(topic)
    train(topic)
    approved, unseen, everywhere = priorities()
    assert approved > 2 * unseen
    assert approved > everywhere
    assert unseen == before[1]


def test_a_word_of_the_approvals_loses_its_lead_if_its_links_do_not_pay(topic):
    make_verdicts(topic)
    train(topic)
    words, leads = approved_words(topic), [lead("dovetail"), lead("harpsichord")]
    hoped, other = LinkModel(None, words).priorities(leads)
    assert hoped > other
    hoped, other = LinkModel(train_links(leads * 30, [0, 0.5] * 30, words), words).priorities(leads)
    assert hoped < other


def test_an_old_crawl_reorders_a_few_urls_for_each_page(topic):
    offer(topic, [f"http://a.example/{number}" for number in range(100)], "A test.", 0.5)
    Crawl.objects.update(pages=links.YOUNG_PAGES, reordered_to=0)
    links.learn_links(TopicContext(topic), Crawl.objects.get(), 2)
    assert Url.objects.filter(pk__lte=Crawl.objects.get().reordered_to).count() == 2 * links.REORDER_URLS_PER_PAGE


def test_a_link_to_a_page_that_was_read_is_not_weighed_again_but_a_find_still_records_it(topic, site, monkeypatch):
    weighed, weigh = [], analyse.clues
    monkeypatch.setattr(analyse, "clues", lambda page, links, *rest: weighed.extend(links) or weigh(page, links, *rest))
    site.serve("/a", elsewhere("A", "/", "/b"))
    site.serve("/b", elsewhere("B", "/", "/c"))
    site.serve("/c", article("C", "/"))
    crawl(topic, site.serve("/", elsewhere("Home", "/a")))
    assert [link.url for link in weighed] == [site.url(path) for path in ("/a", "/", "/b", "/c", "/")]
    assert url_at(topic, site.url("/")).links_in.get().source.address == site.url("/c")
