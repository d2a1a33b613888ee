import pytest

from crawler.fetching.robots import MAX_ROBOTS_BYTES, RobotsRules, robots_text


def allows(text, path="/page") -> bool:
    return RobotsRules(text).allows("https://example.org" + path)


@pytest.mark.parametrize("text", ["", "<html>Not found</html>", "Disallow: /", "User-agent: *\nDisallow:"])
def test_with_no_rule_everything_is_allowed(text):
    assert allows(text)
    assert (RobotsRules(text).crawl_delay, RobotsRules(text).sitemaps) == (0, ())


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        ("/shed/", False),
        ("/shed/open/a", True),
        ("/Shed/", True),
        ("/a.pdf", False),
        ("/a.pdf?b", True),
        ("/%C3%A9", False),
    ],
)
def test_the_longest_matching_rule_decides(path, allowed):
    assert allows("User-agent: *\nDisallow: /shed\nAllow: /shed/open\nDisallow: /*.pdf$\nDisallow: /é", path) is allowed


@pytest.mark.parametrize(
    "agent", ["KnowledgebaseBot", "knowledgebasebot/1.0", "KNOWLEDGEBASEBOT # us", "*KnowledgebaseBot*"]
)
def test_our_own_group_replaces_the_general_one(agent):
    text = f"User-agent: *\nDisallow: /general\n\nUser-agent: {agent}\nUser-agent: other\nDisallow: /page"
    assert (allows(text, "/general"), allows(text)) == (True, False)


@pytest.mark.parametrize("agent", ["Knowledge", "Bot", "KnowledgebaseBot-Images", "*bot", "/", ""])
def test_another_crawlers_group_is_not_ours(agent):
    assert not allows(f"User-agent: *\nDisallow: /\n\nUser-agent: {agent}\nAllow: /")


def test_groups_for_the_same_crawler_are_joined():
    text = "User-agent: *\nDisallow: /a\nUser-agent: other\nDisallow: /b\nUser-agent: *\nDisallow: /c"
    assert [allows(text, path) for path in ("/a", "/b", "/c")] == [False, True, False]


@pytest.mark.parametrize(("value", "seconds"), [("2.5", 2.5), ("soon", 0), ("-1", 0), ("inf", 0)])
def test_the_crawl_delay_is_that_of_our_group(value, seconds):
    assert RobotsRules(f"User-agent: other\nCrawl-delay: 9\nUser-agent: *\nCrawl-delay: {value}").crawl_delay == seconds


def test_sitemaps_are_web_addresses_each_given_once():
    text = (
        "Sitemap: https://Example.org/s.xml\nUser-agent: other\nsitemap: https://example.org/s.xml\nSitemap: file:///s"
    )
    assert RobotsRules(text).sitemaps == ("https://example.org/s.xml",)


@pytest.mark.parametrize(
    "body",
    [
        b"\xef\xbb\xbfUser-agent: *\r\nDisallow: /",
        b"User-agent: *\rDisallow: /",
        b"# caf\xe9\nUser-agent: *\nDisallow: /",
    ],
)
def test_rules_hold_however_the_file_was_saved(body):
    assert not allows(robots_text(body))


def test_a_rule_that_the_size_limit_cuts_in_half_is_dropped():
    start, cut = b"User-agent: *\nDisallow: /page\n#", b"\nAllow: /page"
    body = start.ljust(MAX_ROBOTS_BYTES - len(cut), b"x") + cut + b"s-for-all"
    assert not allows(robots_text(body))
    assert not allows(robots_text(body[:MAX_ROBOTS_BYTES]))


@pytest.mark.parametrize("line", ["Content-Signal: search=yes", "Crawl-delay: 5", "Sitemap: https://a.example/map"])
def test_a_line_that_is_no_rule_does_not_end_a_list_of_crawlers(line):
    rules = RobotsRules(f"User-agent: KnowledgebaseBot\n{line}\nUser-agent: *\nDisallow: /")
    assert not rules.allows("https://a.example/page")
