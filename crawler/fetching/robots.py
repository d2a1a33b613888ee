"""robots.txt, as RFC 9309 defines it, with Crawl-delay and Sitemap."""

import re

from protego import Protego

from canon.urls import address
from crawler.fetching.response import ROBOTS_TOKEN

MAX_ROBOTS_BYTES = 512 * 1024
MAX_SITEMAPS = 100

_AGENT_LINE = re.compile(r"\s*user[- ]?agent(?:\s*:\s*|\s+)(?:(\*)(?![^\s#])|\*?([\w-]*))", re.IGNORECASE)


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
        self._rules = Protego.parse("\n".join(self._with_exact_agent(line) for line in text.splitlines()))
        self.crawl_delay: float = self._rules.crawl_delay(self._token) or 0.0
        sitemaps = filter(None, map(address, self._rules.sitemaps))
        self.sitemaps: tuple[str, ...] = tuple(dict.fromkeys(sitemaps))[:MAX_SITEMAPS]

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._token)

    def _with_exact_agent(self, line: str) -> str:
        """Reduce a User-agent line to our token, "*" or nobody.

        Left to itself, Protego takes a group for "Knowledge" as ours and one for "KnowledgebaseBot/1.0" as another's.
        It also copies each rule for each crawler of its group, which a long file can make cost minutes.
        """
        named = _AGENT_LINE.match(line)
        if not named:
            return line
        agent = named[1] or named[2].lower()
        return f"User-agent: {agent if agent in ('*', self._token) else ''}"
