from catalog.models import Topic
from catalog.moderation import decisions
from crawler.models import Url
from crawler.pipeline.seeds import refetch
from tests.pictures import camera


def test_a_moved_pin_stands_when_its_page_is_crawled_again(site, webcams, crawl):
    Topic.objects.update(find_places=True)
    webcams.refresh_from_db()
    site.handle("/webcam.jpg", camera())
    page = site.serve("/", '<title>Harbour webcam in Bergen, Norway</title><img src="webcam.jpg">')
    crawl(page)
    crawl()
    resource = webcams.resources.get()
    assert resource.place_name == "Bergen"
    decisions.edit(resource, None, {"place_lat": 60.5})

    refetch(Url.objects.filter(address=page))
    crawl(page)
    resource.refresh_from_db()
    assert (site.paths.count("/"), resource.place_lat, resource.place_source) == (2, 60.5, "moderator")
