from catalog.moderation import corrections, decisions
from tests.crawling import article, crawl
from tests.factories import make_moderator


def test_a_correction_reaches_what_the_crawler_finds_on_that_site_later(topic, site):
    ann = make_moderator("ann")
    crawl(topic, site.serve("/oak", article("Oak")))
    [correction] = corrections.suggested_by(decisions.approve(topic.resources.get(), ann, {"type": "guide"}))
    corrections.spread(correction, ann)
    crawl(topic, site.serve("/elm", article("Elm")))
    later = topic.resources.queued().get()
    assert (later.type, later.edited_fields, later.decisions.get().who) == ("guide", ["type"], "ann")
