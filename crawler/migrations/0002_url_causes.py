"""Adds a URL's cause, status code and exclusion keywords, and reads them from the sentences that release 1.0 stored."""

import re
from typing import Any

from django.db import migrations, models
from django.db.models import Case, Q, Value, When
from django.db.models.functions import Cast, Substr

import canon.url_causes

ROWS_AT_ONCE = 500
ANSWERED = "The server answered "
QUOTED_KEYWORD = re.compile(r"“(.+?)”(?=, “| and |\.$)")


def state(*states: str) -> Q:
    return Q(state__in=states)


def starts(*openings: str) -> Q:
    return Q(*(("reason__startswith", opening) for opening in openings), _connector=Q.OR)


def has(*parts: str) -> Q:
    return Q(*(("reason__contains", part) for part in parts), _connector=Q.OR)


JUDGED = state("kept", "hub", "near miss", "off topic")
REQUESTED = state("waiting", "later", "failed")

# The first that fits is the cause. A sentence may quote a title, a keyword or an address, so states narrow the search.
CAUSES = [
    ("queued", starts("It is waiting its turn.", "Its worker stopped", "The rule that excluded it")),
    ("fetching", state("fetching")),
    ("rule", state("excluded")),
    ("copy", state("copy")),
    ("redirect", state("redirected") | starts("It redirects to ") | Q(reason__endswith=" leads to it.")),
    ("seed", starts("It is a seed.")),
    ("sitemap", starts("It is the sitemap of")),
    ("suggested", starts("A visitor suggested it.")),
    ("added", starts("A person added it") | Q(reason__endswith=" added it by hand.")),
    ("refetch", starts("It is to be fetched again.", "It is due to be fetched again.")),
    ("noindex", starts("The page asks not to be indexed.")),
    ("robots", state("forbidden")),
    ("seed removed", starts("It is no longer a seed.")),
    ("frontier full", starts("The frontier was full")),
    ("too far", starts("It lies beyond ")),
    ("not a document", starts("The address ends in .") | (state("no content") & starts("It is "))),
    ("trap", state("skipped")),
    ("soft error", state("no content")),
    ("listing", JUDGED & starts("It is a ", "The page is a list of links")),
    ("no webcam", JUDGED & starts("It shows too little sign")),
    ("on topic", state("kept")),
    ("exclusion keyword", JUDGED & starts("It has the exclusion keyword")),
    ("lacks keywords", JUDGED & starts("It has ")),
    ("http status", starts(ANSWERED)),
    ("own fault", starts("It met a fault in the program", "A worker died ")),
    ("redirect loop", starts("It redirects in a circle")),
    ("tika unavailable", has("The Tika server did not answer.", "The Tika server is busy")),
    ("tika failed", state("unreadable") & has("Tika")),
    ("too large", starts("The file is larger than", "The file would unpack", "Reading the file needed more memory")),
    ("timeout", starts("Reading the file took") | has(" seconds to reply.")),
    ("robots unavailable", REQUESTED & has(" when asked for robots.txt")),
    ("private address", REQUESTED & has(" is not on the public internet")),
    ("bad address", REQUESTED & has(" is not a possible name for a host.", "Only web addresses that begin")),
    ("tls", starts("The certificate of ", "A secure connection to ")),
    ("bad reply", REQUESTED & has(" sent a compressed reply", " closed the connection", " as a web server should.")),
    ("unreachable", REQUESTED & has(" refused the connection.", " did not answer.", " could not be found.")),
    ("unsupported format", starts("The file is not in a format")),
    ("encrypted", state("unreadable") & has("needs a password")),
    ("no text", state("unreadable") & has("would need OCR", "The file is empty.")),
    ("damaged", state("unreadable")),
]


def read_sentences(apps: Any, _schema_editor: object) -> None:
    urls = apps.get_model("crawler", "Url").objects
    urls.update(cause=Case(*(When(fits, then=Value(cause)) for cause, fits in CAUSES), default=Value("")))
    # A URL that nothing has happened to since a link led to it.
    urls.filter(cause="queued", reason="It is waiting its turn.", referrer__isnull=False).update(cause="link")
    status_code = Cast(Substr("reason", len(ANSWERED) + 1, 3), models.IntegerField())
    urls.filter(cause="http status").update(status_code=status_code)

    misses = urls.filter(state="near miss", cause="exclusion keyword").order_by("pk").only("reason")
    last = 0
    while chunk := list(misses.filter(pk__gt=last)[:ROWS_AT_ONCE]):
        for url in chunk:
            url.exclusion_keywords = "\n".join(QUOTED_KEYWORD.findall(url.reason))
        urls.bulk_update(chunk, ["exclusion_keywords"])
        last = chunk[-1].pk


class Migration(migrations.Migration):
    dependencies = [("crawler", "0001_initial")]

    operations = [
        migrations.AddField(
            "url",
            "cause",
            models.CharField(blank=True, choices=canon.url_causes.url_cause_choices, default="", max_length=20),
        ),
        migrations.AddField("url", "exclusion_keywords", models.TextField(blank=True, default="")),
        migrations.AddField("url", "status_code", models.PositiveSmallIntegerField(blank=True, null=True)),
        migrations.RunPython(read_sentences, migrations.RunPython.noop),
    ]
