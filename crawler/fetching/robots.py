"""robots.txt, as RFC 9309 defines it, with Crawl-delay and Sitemap."""

import re

from protego import Protego

from canon.urls import address, without_route
from crawler.fetching.response import ROBOTS_TOKEN

MAX_ROBOTS_BYTES = 512 * 1024
MAX_SITEMAPS = 100

_AGENT_LINE = re.compile(r"\s*user[- ]?agent(?:\s*:\s*|\s+)(?:(\*)(?![^\s#])|\*?([\w-]*))", re.IGNORECASE)
_RULE_LINE = re.compile(r"\s*(?:allow|diss?all?[oa]w|diasllow)(?![\w-])", re.IGNORECASE)
_EXTENSION_LINE = re.compile(r"\s*(?:crawl[- ]?delay|site[- ]?maps?)(?![\w-])", re.IGNORECASE)


def robots_text(body: bytes) -> str:
    """The text of a robots.txt. One that reaches the limit loses its last line, as half a rule is another rule."""
    if len(body) >= MAX_ROBOTS_BYTES:
        body = body[:MAX_ROBOTS_BYTES]
        body = body[: max(body.rfind(b"\n"), body.rfind(b"\r")) + 1]
    return body.decode("utf-8-sig", errors="replace").replace("\0", "")


class RobotsRules:
    """What one robots.txt asks of one crawler."""

    def __init__(self, text: str, token: str = ROBOTS_TOKEN) -> None:
        self._token = token.lower()
        # Only a rule ends a group's list of crawlers (RFC 9309, 2.2.4), but Protego lets any line do so. Other
        # lines are therefore read apart, where a Crawl-delay holds for the crawlers that are named above it.
        rules, extensions = [], []
        for line in text.splitlines():
            if named := _AGENT_LINE.match(line):
                rules.append(agent := self._exact_agent_line(named))
                extensions.append(agent)
            elif _RULE_LINE.match(line):
                rules.append(line)
                extensions.append("Disallow:")
            elif _EXTENSION_LINE.match(line):
                extensions.append(line)
        self._rules, extended = Protego.parse("\n".join(rules)), Protego.parse("\n".join(extensions))
        self.crawl_delay: float = extended.crawl_delay(self._token) or 0.0
        sitemaps = filter(None, map(address, extended.sitemaps))
        self.sitemaps: tuple[str, ...] = tuple(dict.fromkeys(sitemaps))[:MAX_SITEMAPS]

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(without_route(url), self._token)

    def _exact_agent_line(self, named: re.Match[str]) -> str:
        """Reduce a User-agent line to our token, "*" or nobody.

        Left to itself, Protego takes a group for "Knowledge" as ours and one for "KnowledgebaseBot/1.0" as another's.
        It also copies each rule for each crawler of its group, which a long file can make cost minutes.
        """
        agent = named[1] or named[2].lower()
        return f"User-agent: {agent if agent in ('*', self._token) else ''}"
