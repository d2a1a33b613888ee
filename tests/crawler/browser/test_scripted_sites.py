import json
from itertools import pairwise

import pytest

from canon.url_causes import UrlCause
from catalog.models import Resource
from crawler.frontier.chosen_sites import choose_sites, sort_frontier
from crawler.frontier.fence import OUTSIDE
from crawler.models import LinkCheck, ScriptedSite, Url
from crawler.pipeline.context import TopicContext, new_fetcher, new_reader
from crawler.pipeline.empty_pages import STILL_EMPTY
from crawler.services.inspection import Inspector
from crawler.upkeep.link_probe import Sign, look
from knowledgebase.checks import check_settings
from knowledgebase.doctor.browser import examine_browser
from tests.crawling import article, crawl, pages, prose, url_at
from tests.web import Site

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]

SCRIPT = "text/javascript"
SHELL = '<title>Urban wood</title><nav><a href="/about">About</a></nav><div id="root"></div>'
REACT_APP = """
const h = React.createElement;
function Story() {
  const [story, setStory] = React.useState();
  React.useEffect(() => { fetch("/api" + location.pathname).then(reply => reply.json()).then(setStory) }, []);
  if (!story) return "Loading…";
  document.title = story.title;
  return h("article", null, h("h1", null, story.title), h("img", {src: "/photo.jpg"}), h("p", null, story.text),
    h("a", {href: "/story/kilns"}, "Drying urban wood"));
}
ReactDOM.createRoot(document.getElementById("root")).render(h(Story));
"""


def found(topic):
    return dict(topic.resources.values_list("url", "title"))


def test_a_docsify_site_is_left_until_there_is_a_browser_and_then_read_by_its_routes(
    topic, site, chromium, npm_file, settings
):
    site.serve("/docsify.js", npm_file("docsify/dist/docsify.min.js"), content_type=SCRIPT)
    site.serve("/", '<div id="app"></div><script>window.$docsify = {}</script><script src="docsify.js"></script>')
    site.serve("/README.md", f"# Milling\n\n{prose(1)}\n\n## More\n\n[Urban wood in the kiln](kilns.md#heat)")
    site.serve("/kilns.md", f"# Kilns\n\n{prose(2)}\n\n## Heat")
    settings.KB_BROWSER = ""
    crawl(topic, site.url())
    assert url_at(topic, site.url()).state == Url.State.NEEDS_BROWSER

    settings.KB_BROWSER = chromium
    crawl(topic)
    assert found(topic) == {site.url(): "Milling", site.url("/#/kilns"): "Kilns"}
    assert site.paths.count("/docsify.js") == 1


def test_a_react_site_is_read_one_polite_request_at_a_time(topic, site, chromium, npm_file, settings):
    settings.KB_CRAWL_DELAY = 0.1
    with Site("127.0.0.2") as cdn:
        cdn.serve("/react@18", status=302, headers={"Location": "/react"})
        cdn.serve("/react", npm_file("react/umd/react.production.min.js"), content_type=SCRIPT)
        cdn.serve("/dom", npm_file("react-dom/umd/react-dom.production.min.js"), content_type=SCRIPT)
        sources = [cdn.url("/react@18"), cdn.url("/dom"), site.serve("/app.js", REACT_APP, content_type=SCRIPT)]
        scripts = "".join(f'<script src="{source}"></script>' for source in sources)
        site.serve("/story/slabs", f'<link rel="stylesheet" href="/app.css"><div id="root"></div>{scripts}')
        # Only what is remembered of the site says that this one needs a browser.
        site.serve("/story/kilns", f'<div id="root"><p>Our stories will be with you in a moment.</p></div>{scripts}')
        for name in ("Slabs", "Kilns"):
            site.serve(f"/api/story/{name.lower()}", json.dumps({"title": name, "text": prose(name)}))
        crawl(topic, site.url("/story/slabs"), patience=1)

    assert found(topic) == {site.url("/story/slabs"): "Slabs", site.url("/story/kilns"): "Kilns"}
    assert ScriptedSite.objects.get().origin + "/" == site.url()
    assert sorted(cdn.paths) == ["/dom", "/react", "/react@18", "/robots.txt"]
    assert {"/photo.jpg", "/app.css"}.isdisjoint(site.paths)
    for host in (site, cdn):
        assert all(later.start - earlier.end >= 0.1 for earlier, later in pairwise(host.requests))


def test_without_a_browser_an_empty_page_says_what_would_mend_it_and_its_links_are_followed(topic, site):
    site.serve("/", SHELL + '<script src="/app.js"></script>')
    site.serve("/about", article("About our mill"))
    crawl(topic, site.url())
    url = url_at(topic, site.url())
    assert (url.state, url.cause, url.title) == (Url.State.NEEDS_BROWSER, UrlCause.NEEDS_BROWSER, "Urban wood")
    assert (pages(site), list(found(topic))) == (["/", "/about"], [site.url("/about")])
    with Inspector(topic) as inspector:
        inspection = inspector.address(site.url())
    assert (inspection.relevant, inspection.reason) == (False, url.reason)
    assert "KB_BROWSER" in url.reason


def test_a_script_from_outside_the_chosen_sites_is_refused_and_named(topic, site, chromium):
    topic.chosen_sites.create(pattern="127.0.0.1")
    with Site("127.0.0.2") as cdn, Inspector(topic) as inspector:
        script = cdn.serve("/app.js", "", content_type=SCRIPT)
        reason = inspector.address(site.serve("/", f'<div id="root"></div><script src="{script}"></script>')).reason
    assert cdn.paths == []
    assert reason == f"{STILL_EMPTY.reason} The browser could not load {script}. {OUTSIDE}"


def test_a_link_check_reads_a_route_and_keeps_no_validators_of_the_bare_page(topic, site, chromium):
    site.serve("/", f"<body><script>document.write(location.hash, '{prose(1)}')</script>", headers={"ETag": '"1"'})
    check = LinkCheck(address=site.url("/#!/kilns"), resource=Resource(topic=topic))
    with new_fetcher() as fetcher, new_reader() as reader:
        result = look(check, fetcher, reader, TopicContext(topic).judge)
    assert (result.sign, result.text[:8], result.validators) == (Sign.ALIVE, "#!/kilns", ("", ""))


def test_a_missing_browser_is_reported_and_everything_else_works(topic, site, settings):
    settings.KB_BROWSER = "/no/such/chromium"
    assert "no program /no/such/chromium" in next(examine_browser()).text
    assert "KB_BROWSER has no effect." in [message.msg for message in check_settings()]
    crawl(topic, site.serve("/", '<div id="root"></div><script src="/app.js"></script>'))
    assert topic.urls.get().state == Url.State.NEEDS_BROWSER


def test_a_browser_that_cannot_start_is_no_verdict_on_the_page(topic, site, settings):
    settings.KB_BROWSER = "false"
    crawl(topic, site.serve("/", '<div id="root"></div><script src="/app.js"></script>'))
    assert topic.urls.values_list("state", "cause").get() == (Url.State.LATER, UrlCause.OWN_FAULT)


def test_a_page_is_fetched_again_once_the_site_of_its_script_is_allowed(topic, site, chromium):
    choose_sites(topic, ["127.0.0.1"], False)
    with Site("127.0.0.2") as cdn:
        script = cdn.serve("/app.js", f"root.innerHTML = '<h1>Kilns</h1><p>{prose(1)}</p>'", content_type=SCRIPT)
        crawl(topic, page := site.serve("/", f'<div id="root"></div><script src="{script}"></script>'))
        assert url_at(topic, page).cause == UrlCause.SCRIPT_OUTSIDE
        choose_sites(topic, ["127.0.0.1", "127.0.0.2"], False)
        sort_frontier(topic)
        crawl(topic)
    assert topic.resources.get().url == page
