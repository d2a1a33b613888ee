"""Why a moderator should look at an approved resource again."""

from collections.abc import Collection

from django.db import models


class FlagQuerySet(models.QuerySet["Flag"]):
    def open(self) -> "FlagQuerySet":
        return self.filter(is_open=True)

    def from_link_checks(self) -> "FlagQuerySet":
        return self.filter(cause__in=LINK_CAUSES)

    def sentences(self) -> models.QuerySet["Flag", str]:
        """What `str` gives for each, worked out by the database."""
        wording = models.Case(*(models.When(cause=cause, then=models.Value(text)) for cause, text in SENTENCES.items()))
        sentence = models.Func(
            wording, models.Value("{}"), "about", function="REPLACE", output_field=models.TextField()
        )
        return self.values_list(sentence, flat=True)

    def raise_on(self, resource_ids: Collection[int], cause: str, about: str) -> None:
        """Flag those that do not have this flag open already."""
        same = self.open().filter(resource__in=resource_ids, cause=cause, about=about)
        flagged = set(same.values_list("resource", flat=True))
        self.bulk_create(Flag(resource_id=pk, cause=cause, about=about) for pk in resource_ids if pk not in flagged)


class Flag(models.Model):
    """A verdict closes it, and undoing that opens it again. It is deleted when its cause is gone."""

    class Cause(models.TextChoices):
        # The first three are the kinds of URL rule.
        SITE = "site"
        PART = "part"
        SOCIAL = "social"
        KEYWORD = "keyword"
        NOT_FOUND = "not found"
        PARKED = "parked"
        SENT_AWAY = "sent away"
        LOST_TOPIC = "lost topic"
        SAME_AS_OTHER = "same as other"
        WITHDRAWN = "withdrawn"
        OTHER = "other"

    resource = models.ForeignKey("catalog.Resource", models.CASCADE, related_name="flags")
    cause = models.CharField(max_length=20, choices=Cause)
    about = models.TextField(blank=True)  # the rule's pattern, the keyword, or for OTHER the whole sentence
    is_open = models.BooleanField(default=True)
    closed_by = models.ForeignKey("catalog.Decision", models.SET_NULL, null=True, blank=True, related_name="+")

    objects = FlagQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return SENTENCES[self.cause].format(self.about)


RULE_CAUSES = (Flag.Cause.SITE, Flag.Cause.PART, Flag.Cause.SOCIAL)
LINK_CAUSES = (
    Flag.Cause.NOT_FOUND,
    Flag.Cause.PARKED,
    Flag.Cause.SENT_AWAY,
    Flag.Cause.LOST_TOPIC,
    Flag.Cause.SAME_AS_OTHER,
)
SENTENCES: dict[str, str] = {
    Flag.Cause.SITE: "{} is an excluded site.",
    Flag.Cause.PART: "Its address holds the excluded part “{}”.",
    Flag.Cause.SOCIAL: "{} is social media.",
    Flag.Cause.KEYWORD: "It holds the exclusion keyword “{}”.",
    Flag.Cause.NOT_FOUND: "Its page now says that it was not found.",
    Flag.Cause.PARKED: "Its domain now seems to be parked or for sale.",
    Flag.Cause.SENT_AWAY: "Its address now leads to a home page or a list, not to the work.",
    Flag.Cause.LOST_TOPIC: "Its page no longer seems to be about the topic.",
    Flag.Cause.SAME_AS_OTHER: "Its address now leads to another resource. Merge the two if they are one work.",
    Flag.Cause.WITHDRAWN: "Its repository has deleted its record.",
    Flag.Cause.OTHER: "{}",
}
