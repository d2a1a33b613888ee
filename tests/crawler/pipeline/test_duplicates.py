from catalog.moderation import decisions
from tests.crawling import article, crawl, prose, url_at
from tests.web import Site


def addresses(resource):
    return {address.url for address in resource.addresses.all()}


def test_a_canonical_link_joins_two_addresses_under_the_one_it_names(topic, site):
    head = '<link rel="canonical" href="/guide">'
    printed = site.serve("/print", article("Guide", head=head, text=prose(1)))
    crawl(topic, printed)
    crawl(topic, site.serve("/guide", article("Guide", head=head, text=prose(2))))
    assert topic.resources.get().url == site.url("/guide")
    assert addresses(topic.resources.get()) == {printed, site.url("/guide")}


def test_a_home_page_named_as_every_canonical_link_joins_nothing(topic, site):
    head = '<link rel="canonical" href="/">'
    crawl(topic, site.serve("/a", article("Oak", head=head)), site.serve("/b", article("Elm", head=head)))
    assert topic.resources.count() == 2


def test_a_page_cannot_claim_another_sites_resource(topic, site):
    crawl(topic, real := site.serve("/guide", article("Drying slabs")))
    with Site("127.0.0.2") as other:
        crawl(topic, other.serve("/", article("Cheap tables", head=f'<link rel="canonical" href="{real}">')))
    assert addresses(topic.resources.get(url=real)) == {real}


def test_a_doi_joins_pages_of_the_same_title_only(topic, site):
    head = '<meta name="citation_doi" content="10.1234/wood.1">'
    crawl(topic, site.serve("/a", article("Yield of street trees", head=head, text=prose(1))))
    crawl(topic, site.serve("/b", article("Yield of street trees", head=head, text=prose(2))))
    crawl(topic, site.serve("/c", article("An angry reply", head=head)))
    assert sorted(len(addresses(resource)) for resource in topic.resources.all()) == [1, 2]


def test_a_landing_page_and_its_full_text_are_one_resource(topic, site):
    full = site.serve("/full.txt", f"Yield\n\n{prose(1)} {prose(2)}", content_type="text/plain")
    head = (
        f'<meta name="citation_title" content="Yield of street trees"><meta name="citation_pdf_url" content="{full}">'
    )
    crawl(topic, site.serve("/landing", article("Yield of street trees", full, head=head)))
    assert topic.resources.get().title == "Yield of street trees"
    assert addresses(topic.resources.get()) == {site.url("/landing"), full}


def test_a_near_copy_of_something_rejected_does_not_come_back(topic, site):
    text = " ".join(map(prose, range(4)))
    crawl(topic, site.serve("/first", article("Slabs", text=text)))
    decisions.reject(topic.resources.get(), None)
    crawl(topic, copy := site.serve("/mirror", article("Slabs again", text=f"{text} Reprinted with thanks.")))
    assert topic.resources.get().status == "rejected"
    assert url_at(topic, copy).state == "copy"
