from itertools import permutations

import pytest

from catalog.moderation import decisions
from tests.crawling import OFF_TOPIC, ON_TOPIC, article, crawl, prose, url_at
from tests.files import Text, pdf
from tests.web import Site


def addresses(resource):
    return {address.url for address in resource.addresses.all()}


def test_a_canonical_link_joins_two_addresses_under_the_one_it_names(topic, site):
    head = '<link rel="canonical" href="/guide">'
    printed = site.serve("/print", article("Guide", head=head, text=prose(1)))
    site.serve("/guide", article("Guide", head=head, text=prose(2)))
    crawl(topic, printed)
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


def in_turn(topic, site, pages, order):
    """Fetches the pages in this order, and then whatever else waits. A page that is a path is a redirect."""
    for path in order:
        if isinstance(page := pages[path], str) and page.startswith("/"):
            site.serve(path, "", status=302, headers={"Location": page})
        else:
            site.serve(path, page, content_type="application/pdf" if isinstance(page, bytes) else "text/html")
    for path in order:
        crawl(topic, site.url(path), max_pages=1)
    crawl(topic)


def names(address, kind="canonical"):
    if kind == "canonical":
        return f'<link rel="canonical" href="{address}">'
    return f'<meta name="citation_pdf_url" content="{address}">'


def report(title, *lines):
    return pdf([Text(title, size=20), *map(Text, lines or [prose(title + "pdf")])])


@pytest.mark.parametrize("titles", [("Drying elm slabs", "Drying oak slabs", "News"), ("Log Yard",) * 3])
@pytest.mark.parametrize("order", [("/en/a", "/en/b", "/en/"), ("/en/", "/en/a", "/en/b")])
def test_different_articles_that_name_one_canonical_address_stay_apart(topic, site, titles, order):
    paths = zip(("/en/a", "/en/b", "/en/"), titles, strict=True)
    in_turn(topic, site, {path: article(title, head=names("/en/"), text=prose(path)) for path, title in paths}, order)
    assert {resource.url for resource in topic.resources.all()} == set(map(site.url, order))


def test_a_dead_canonical_address_is_never_published(topic, site):
    crawl(topic, real := site.serve("/guide.html", article("Guide", head=names("/gui"))))
    assert "/gui" in site.paths
    assert (topic.resources.get().url, addresses(topic.resources.get())) == (real, {real})


@pytest.mark.parametrize("order", list(permutations(["/print", "/old", "/guide"])))
def test_the_canonical_address_becomes_the_main_one_also_behind_a_redirect(topic, site, order):
    in_turn(
        topic,
        site,
        {"/print": article("Guide", head=names("/old")), "/old": "/guide", "/guide": article("Guide")},
        order,
    )
    assert topic.resources.get().url == site.url("/guide")


@pytest.mark.parametrize("order", list(permutations(["/landing", "/get", "/cdn", "/a.pdf"]))[::3])
def test_a_landing_page_and_its_pdf_are_one_work_across_redirects(topic, site, order):
    landing = article("Yield of street trees", head=names("/get", "pdf"))
    pages = {"/landing": landing, "/get": "/cdn", "/cdn": "/a.pdf", "/a.pdf": report("Yield of Street Trees")}
    in_turn(topic, site, pages, order)
    assert addresses(topic.resources.get()) == {site.url("/landing"), site.url("/a.pdf")}
    assert url_at(topic, site.url("/a.pdf")).resource == topic.resources.get()


def test_what_a_person_has_decided_is_not_absorbed(topic, site):
    landing = article("Yield of street trees", head=names("/get", "pdf"))
    crawl(topic, file := site.serve("/a.pdf", report("Yield of Street Trees"), content_type="application/pdf"))
    decisions.approve(topic.resources.get(), None)
    in_turn(topic, site, {"/landing": landing, "/get": "/a.pdf"}, ["/landing", "/get"])
    assert (topic.resources.get().status, topic.resources.get().url) == ("approved", file)


@pytest.mark.parametrize("order", [("/a", "/b", "/book.pdf"), ("/a", "/book.pdf", "/b"), ("/book.pdf", "/b", "/a")])
def test_chapters_that_name_the_pdf_of_their_book_stay_apart(topic, site, order):
    titles = {"/a": "Drying urban wood", "/b": "Urban wood: sawing"}
    pages = {path: article(title, head=names("/book.pdf", "pdf")) for path, title in titles.items()}
    pages["/book.pdf"] = report("Urban Wood", "Contents", *titles.values(), *map(prose, titles.values()))
    in_turn(topic, site, pages, order)
    assert [len(addresses(resource)) for resource in topic.resources.all()] == [1, 1, 1]


def test_a_shared_doi_does_not_join_titles_that_differ_in_a_number(topic, site):
    head = '<meta name="citation_doi" content="10.1234/wood.1">'
    crawl(topic, *(site.serve(f"/{n}", article(f"Yield of street trees in {n}", head=head)) for n in (2019, 2020)))
    assert topic.resources.count() == 2


def story(paths, titles, off_topic=()):
    """Pages that lead to each other by rel=next and rel=prev."""
    pages = {}
    for n, (path, title) in enumerate(zip(paths, titles, strict=True)):
        head = "".join(
            f'<link rel="{rel}" href="{paths[to]}">'
            for rel, to in (("prev", n - 1), ("next", n + 1))
            if 0 <= to < len(paths)
        )
        pages[path] = article(title, head=head, text=prose(n, OFF_TOPIC if n in off_topic else ON_TOPIC))
    return pages


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (1, 2, 0)])
@pytest.mark.parametrize(
    ("paths", "titles", "off_topic"),
    [
        (["/story", "/story?page=2", "/story?page=3"], ["A year"] * 3, [1]),
        (["/story/", "/story/2/", "/story/3/"], ["A year"] * 3, [0]),
        (["/x7f", "/k2b", "/q9c"], ["A year", "A year (page 2 of 3)", "A year - Page 3"], [2]),
    ],
)
def test_the_pages_of_an_article_are_one_resource(topic, site, paths, titles, off_topic, order):
    in_turn(topic, site, story(paths, titles, off_topic), [paths[n] for n in order])
    resource = topic.resources.get()
    assert (resource.url, resource.title) == (site.url(paths[0]), "A year")
    starts = [resource.full_text.text.index(prose(n, "").strip()) for n in range(3)]
    assert starts == sorted(starts)


@pytest.mark.parametrize(
    ("paths", "titles"),
    [
        (["/book/", "/book/2/", "/book/3/"], ["Felling", "Sawing", "Drying"]),
        (["/?page=1", "/?page=2", "/?page=3"], ["Slabs, part 1", "Slabs, part 2", "Slabs, part 3"]),
        (["/posts/1", "/posts/2", "/posts/3"], ["Weekly notes"] * 3),
        (["/notes/", "/notes-2/", "/notes-3/"], ["Weekly notes"] * 3),
    ],
)
def test_a_next_link_to_the_next_work_joins_nothing(topic, site, paths, titles):
    in_turn(topic, site, story(paths, titles), paths)
    assert topic.resources.count() == 3


def test_the_canonical_address_becomes_the_main_one_even_past_the_cap_on_addresses(topic, site, monkeypatch):
    monkeypatch.setattr("crawler.pipeline.save_resource.MAX_ADDRESSES", 1)
    in_turn(
        topic, site, dict.fromkeys(("/print", "/guide"), article("Guide", head=names("/guide"))), ["/print", "/guide"]
    )
    assert topic.resources.get().url == site.url("/guide")
    assert site.url("/guide") in addresses(topic.resources.get())
