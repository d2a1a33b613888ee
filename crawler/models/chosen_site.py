import re
from urllib.parse import unquote

from django.db import models

from canon.urls import BadUrl, origin_of, typed_address
from catalog.models import Topic

MAX_CHOSEN_SITES = 5000  # in a topic

_WILDCARD_SUBDOMAIN = re.compile(r"^(https?://)?\*?\.", re.IGNORECASE)
_INDEX_PAGE = re.compile(r"(?<=/)(?:index|default)\.(?:html?|aspx?|php)$", re.IGNORECASE)


class ChosenSite(models.Model):
    """A site, or the beginning of an address, that a topic keeps to. Save it through crawler.frontier.chosen_sites."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="chosen_sites")
    pattern = models.TextField()  # "example.org" or "example.org/trees/", with no scheme and no "www."
    added_by = models.CharField(max_length=150, blank=True)  # empty if a topic file brought it

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.pattern

    @property
    def as_typed(self) -> str:
        """Text that gives this pattern again. A name such as "intranet" is known for a site only by its scheme."""
        try:
            typed_address(self.pattern)
        except BadUrl:
            return f"https://{self.pattern}"
        return self.pattern

    @staticmethod
    def tidy(typed: str) -> str:
        """A pattern as it is stored, from one as it was typed. Raises ValueError."""
        text = _WILDCARD_SUBDOMAIN.sub(r"\1", typed.strip()).rstrip("*,;")
        url = typed_address(text)
        site, path = ChosenSite.site_of(url), _INDEX_PAGE.sub("", url.removeprefix(origin_of(url)))
        # A space is far likelier to part two sites, or a site and a remark, than to be in a folder's name.
        if "*" in unquote(site + path) or len(text.split()) > 1:
            raise ValueError(f"“{typed[:80]}” is not one site or folder, such as example.org or example.org/trees/.")
        return site if path == "/" else site + path

    @staticmethod
    def site_of(url: str) -> str:
        """The pattern for the whole site of an address. It keeps the port, if the address has one."""
        return url.split("/", 3)[2].removeprefix("www.")
