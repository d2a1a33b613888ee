from catalog.moderation.merge import separate
from crawler.learning.feedback import follow_decisions
from tests.crawling import article, crawl, pages, prose, url_at


def test_a_separated_copy_is_read_again_once_and_not_joined_again(topic, site):
    crawl(topic, site.serve("/a", article("Oak", text=prose(1))))
    crawl(topic, copy := site.serve("/b", article("Elm", text=prose(1))))
    separate(topic.resources.get().addresses.get(url=copy), None)
    for _ in range(2):
        follow_decisions(topic)
        crawl(topic)
    assert sorted(topic.resources.values_list("title", "addresses__url")) == [("Elm", copy), ("Oak", site.url("/a"))]
    assert url_at(topic, copy).resource.title == "Elm"
    assert pages(site) == ["/a", "/b", "/b"]
