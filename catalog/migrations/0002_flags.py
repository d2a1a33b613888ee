"""Turns each resource's flag from a sentence into rows. The crawler's migration 0003 completes them."""

import re

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models

from catalog.db.chunks import id_chunks

# As release 1.0 worded them.
CAUSES = {
    r"It holds the exclusion keyword “(.*)”\.": "keyword",
    r"Its address holds the excluded part “(.*)”\.": "part",
    r"(\S+) is an excluded site\.": "site",
    r"(\S+) is social media\.": "social",
    r"Its page now says that it was not found\.": "not found",
    r"Its domain now seems to be parked or for sale\.": "parked",
    r"Its address now leads to a home page or a list, not to the work\.": "sent away",
    r"Its page no longer seems to be about the topic\.": "lost topic",
    r"Its address now leads to another resource\. Merge the two if they are one work\.": "same as other",
}


def parse(sentence: str) -> dict[str, str]:
    for pattern, cause in CAUSES.items():
        if match := re.fullmatch(pattern, sentence, re.DOTALL):
            return {"cause": cause, "about": "".join(match.groups())}
    return {"cause": "other", "about": sentence}


def read_sentences(apps: Apps, _editor: object) -> None:
    resources, decisions, flags = (apps.get_model("catalog", name) for name in ("Resource", "Decision", "Flag"))
    for ids in id_chunks(resources.objects.exclude(flag="")):
        rows = resources.objects.filter(pk__in=ids).values_list("pk", "flag")
        flags.objects.bulk_create(flags(resource_id=pk, **parse(sentence)) for pk, sentence in rows)
    standing = decisions.objects.filter(before__has_key="flag", resource__isnull=False, undone_by=None, undoes=None)
    for ids in id_chunks(standing):
        flags.objects.bulk_create(
            flags(resource_id=resource, is_open=False, closed_by_id=pk, **parse(before["flag"]))
            for pk, resource, before in decisions.objects.filter(pk__in=ids).values_list("pk", "resource", "before")
            if before["flag"]
        )


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Flag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("site", "Site"),
                            ("part", "Part"),
                            ("social", "Social"),
                            ("keyword", "Keyword"),
                            ("not found", "Not Found"),
                            ("parked", "Parked"),
                            ("sent away", "Sent Away"),
                            ("lost topic", "Lost Topic"),
                            ("same as other", "Same As Other"),
                            ("other", "Other"),
                        ],
                        max_length=20,
                    ),
                ),
                ("about", models.TextField(blank=True)),
                ("is_open", models.BooleanField(default=True)),
                (
                    "closed_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.decision",
                    ),
                ),
                (
                    "resource",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="flags", to="catalog.resource"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.RunPython(read_sentences),
        migrations.RemoveField(model_name="resource", name="flag"),
    ]
