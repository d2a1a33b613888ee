import pytest

from crawler.reading.html.app_shell import StaticContent
from tests.crawling import article

APP = '<script src="/app.js"></script>'
NOTICE = "<noscript>You need to enable JavaScript to run this app.</noscript>"


@pytest.mark.parametrize(
    "html",
    [
        f'<title>Urban wood</title>{NOTICE}<div id="root"></div>{APP}',
        '<div id="app">Loading…</div><script>window.$docsify = {name: "<b>Wood</b>"}</script>',
        f"<header><h1>Wood</h1></header><app-root></app-root><p>We use cookies. <button>Accept</button>{APP}",
        f'<div class="splash"><img src="logo.svg"></div><p>Please wait...</p>{APP}',
        f"<p>Sorry, this site does not work without JavaScript.</p>{APP}",
        f"<h1>Wood library</h1><div id=__next class=page>\n</div>{APP}",
    ],
)
def test_a_page_that_only_scripts_can_fill_is_a_shell(html):
    assert StaticContent(html.encode()).is_shell


@pytest.mark.parametrize(
    "html",
    [
        article("Kilns") + f'{NOTICE}<div id="root"></div>{APP}',
        f"<p>Closed on Sundays.</p>{APP}",
        f'<div id="app"><p>Closed on Sundays.</p></div>{APP}',
        f'<title>Harbour cam</title><img src="/current.jpg">{NOTICE}{APP}',
        f'<h1>Harbour</h1><div id="player"></div>{NOTICE}{APP}',
        f"<p>We use cookies.</p><button>Accept all</button>{NOTICE}{APP}",
        f"<p>A note.</p><noscript>Please enable JavaScript to view the comments.</noscript>{APP}",
        f'<meta http-equiv="refresh" content="0; url=/new">{APP}',
        "<script>window._cf_chl_opt = {}</script>",
        "<script>gtag('js')</script>",
        '<div id="root"></div>',
    ],
    ids=lambda html: html[:40],
)
def test_other_short_pages_are_not(html):
    assert not StaticContent(html.encode()).is_shell
