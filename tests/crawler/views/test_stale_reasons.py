import pytest

from tests.crawling import crawl, elsewhere, url_at

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_removed_exclusion_is_not_blamed_and_the_lack_of_keywords_is_not_hidden(curator, topic, site):
    keyword = topic.keywords.create(text="ferries", role="exclude")
    crawl(topic, url := site.serve("/a", elsewhere("Harbour")))
    assert "none of the topic's keywords" in url_at(topic, url).reason
    page = f"{curator.url('try')}?url={url}"
    assert "too few of the topic's keywords. It also has the exclusion keyword “ferries”." in curator.open(page)
    keyword.delete()
    after = curator.open(page)
    assert "too few of the topic's keywords" in after
    assert "ferries" not in after
