from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import models

from canon.urls import MAX_HOST_CHARS, BadUrl, site_of, typed_address
from catalog.models import Decision, Topic


class UrlRule(models.Model):
    """Addresses that a topic never fetches. Save and delete rules through crawler.frontier.url_rules."""

    class Kind(models.TextChoices):
        SITE = "site", "Excluded site"
        PART = "part", "Excluded part of an address"
        SOCIAL = "social", "Social media"

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="rules")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SITE)
    pattern = models.CharField(
        max_length=MAX_HOST_CHARS,
        help_text="A site such as example.com, which covers its subdomains, or a part such as shopping-cart.",
    )
    added_by = models.CharField(max_length=150, blank=True, editable=False)  # empty if a topic file brought it
    decision = models.ForeignKey(  # the verdict that made it, if one did
        Decision, models.SET_NULL, null=True, editable=False, related_name="+"
    )

    class Meta:
        verbose_name = "URL rule"

    def __str__(self) -> str:
        return self.pattern

    def clean(self) -> None:
        if self.pattern:
            try:
                self.pattern = self.tidy(self.kind, self.pattern)
            except ValueError as error:
                raise ValidationError({"pattern": str(error)}) from None

    @classmethod
    def tidy(cls, kind: str, pattern: str) -> str:
        """A pattern as it is stored, from one as it was typed. Raises ValueError."""
        pattern = pattern.strip().lower()
        if not 0 < len(pattern) <= MAX_HOST_CHARS or pattern == "/":
            raise ValueError(f"A rule needs from 1 to {MAX_HOST_CHARS} characters, and “/” would exclude everything.")
        if kind == cls.Kind.PART:
            return pattern
        with suppress(BadUrl):
            url = typed_address(pattern if "://" in pattern else "https://" + pattern.lstrip("*."))
            if url.split("/", 3)[3]:
                raise ValueError(f"“{pattern}” is a page, not a site. Give {site_of(url)}, or exclude it as a part.")
            return site_of(url)
        raise ValueError(f"“{pattern}” is not the name of a site, such as example.com.")
