"""Gives all leased items the same columns, and stores as data what release 1.0 kept only in sentences."""

from importlib import import_module
from typing import Any

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models

from canon.keywords import Matcher, Role, Term
from catalog.db.chunks import id_chunks
from crawler.frontier.url_rules import Exclusions

EXCLUSION_CAUSES = ("site", "part", "social", "keyword")


def complete_flags(apps: Apps, _editor: object) -> None:
    """Release 1.0 recorded only a resource's first cause, and kept the flags of keywords that had been deleted."""
    flags = apps.get_model("catalog", "Flag")
    for topic in apps.get_model("catalog", "Topic").objects.only("pk"):
        flagged = topic.resources.filter(pk__in=flags.objects.values("resource"))
        if not flagged.exists():
            continue
        terms = [Term(k.text, Role(k.role), tuple(k.aliases), k.capitals_only) for k in topic.keywords.order_by("pk")]
        matcher, exclusions = Matcher(terms), Exclusions(topic.rules.all())
        in_force = {("keyword", term.text) for term in terms if term.role == Role.EXCLUDE}
        in_force |= set(topic.rules.values_list("kind", "pattern"))
        for ids in id_chunks(flagged, 20):
            rows = topic.resources.filter(pk__in=ids).values_list("pk", "url", "title", "synopsis", "full_text__text")
            for pk, url, title, synopsis, text in rows:
                held = matcher.count(title) + matcher.count(text or synopsis)
                causes = [(rule.kind, rule.pattern) for rule in exclusions.all_matches(url)]
                causes += [("keyword", term.text) for term in held if term.role == Role.EXCLUDE]
                _complete(flags.objects.filter(resource=pk), causes, in_force)


def _complete(flags: Any, causes: list[tuple[str, str]], in_force: set[tuple[str, str]]) -> None:
    """An unrecorded cause goes with the open flag or, if there is none, with the one that was closed last."""
    recorded = list(flags.order_by("is_open", "closed_by"))
    known, last = {(flag.cause, flag.about) for flag in recorded}, recorded[-1]
    for cause, about in causes:
        if (cause, about) not in known:
            flags.create(
                resource_id=last.resource_id,
                cause=cause,
                about=about,
                is_open=last.is_open,
                closed_by_id=last.closed_by_id,
            )
    for flag in recorded:
        if flag.cause in EXCLUSION_CAUSES and (flag.cause, flag.about) not in in_force:
            flag.delete()


def keep_answered_warnings(apps: Apps, _editor: object) -> None:
    """As closed flags, so that none is raised a second time."""
    parse = import_module("catalog.migrations.0002_flags").parse
    flags = apps.get_model("catalog", "Flag").objects
    checks: Any = apps.get_model("crawler", "LinkCheck").objects
    for ids in id_chunks(checks.all()):
        for pk, sentences in checks.filter(pk__in=ids).values_list("pk", "doubts"):
            for warning in map(parse, sentences):
                if not flags.filter(resource=pk, **warning).exists():
                    flags.create(resource_id=pk, is_open=False, **warning)


def link_rules_to_decisions(apps: Apps, _editor: object) -> None:
    decisions, rules = apps.get_model("catalog", "Decision").objects, apps.get_model("crawler", "UrlRule").objects
    start, end = "Off topic, and the site ", " was excluded."
    for ids in id_chunks(decisions.filter(why__startswith=start, undone_by=None)):
        for pk, topic, who, why in decisions.filter(pk__in=ids).order_by("pk").values_list("pk", "topic", "who", "why"):
            site = why.removeprefix(start).removesuffix(end)
            rules.filter(topic=topic, kind="site", pattern=site, added_by=who).update(decision=pk)


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0002_flags"),
        ("crawler", "0002_url_causes"),
    ]

    operations = [
        migrations.AddField(
            model_name="heldpage",
            name="lease",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="linkcheck",
            name="claims",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="revisit",
            name="claims",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="urlrule",
            name="decision",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="catalog.decision",
            ),
        ),
        migrations.AddField(
            model_name="watch",
            name="lease",
            field=models.BigIntegerField(default=0),
        ),
        migrations.RunPython(complete_flags),
        migrations.RunPython(keep_answered_warnings),
        migrations.RunPython(link_rules_to_decisions),
        migrations.RemoveField(model_name="linkcheck", name="doubts"),
    ]
