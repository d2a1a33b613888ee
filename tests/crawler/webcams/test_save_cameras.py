from catalog.moderation.merge import merge
from crawler.models import Url
from crawler.pipeline.seeds import refetch
from tests.pictures import camera

PAGE = '<title>{0} webcam</title><h1>{0} webcam</h1><img src="{0}-webcam.jpg">'


def test_a_page_read_again_loses_the_cameras_that_it_dropped_but_not_those_of_a_merged_copy(site, webcams, crawl):
    for name in ("pier", "hill", "bay"):
        site.handle(f"/{name}-webcam.jpg", camera())
    pages = [site.serve(f"/{name}", PAGE.format(name)) for name in ("pier", "hill")]
    crawl(*pages)
    crawl()
    keeper, copy = (webcams.resources.get(url=page) for page in pages)
    merge(copy, keeper, None)

    site.serve("/pier", PAGE.format("bay"))
    refetch(Url.objects.filter(address=keeper.url))
    crawl(keeper.url)
    assert [shown.url for shown in keeper.cameras.all()] == [site.url("/hill-webcam.jpg"), site.url("/bay-webcam.jpg")]


def test_a_camera_page_is_neither_set_aside_for_its_role_nor_made_a_part(site, webcams, crawl):
    for name in ("pier", "hill"):
        site.handle(f"/{name}-webcam.jpg", camera())
    book = "<link rel=home href='/' title='Views of the Bay'><link rel=next href='/'>"
    crawl(site.serve("/contact", PAGE.format("pier")), site.serve("/hill", book + PAGE.format("hill")))
    crawl()
    assert list(webcams.resources.values_list("aside", "part_of_url")) == [("", "")] * 2
