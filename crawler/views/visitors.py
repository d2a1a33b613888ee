"""The report on visitors, where a search that found nothing can become a query or a keyword."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from canon.keywords import Role, Term, fold
from catalog.exchange.safe_csv import csv_download
from catalog.keywords import add_keywords
from catalog.models import Keyword, Topic, VisitCount
from catalog.visits import report
from catalog.visits.counter import counter
from catalog.visits.storing import this_month
from crawler.views.base import LOOK, address, show, topic_page
from crawler.views.keywords import tell_changed

SHOWN_LINES = 25
Action = VisitCount.Action


class EmptySearch(NamedTuple):
    row: VisitCount
    keyword: str  # what it would be as one, or ""
    is_keyword: bool
    is_query: bool


@topic_page(LOOK)
def visitors(request: HttpRequest, topic: Topic) -> HttpResponse:
    counter.flush()
    if "csv" in request.GET:
        file = csv_download(f"{topic.slug}-visitors", report.HEADER, report.csv_rows(topic))
        return HttpResponse(file.getvalue(), headers=dict(file.headers))
    totals = report.monthly_totals(topic)
    by_name = {f"{month:%Y-%m}": month for month in totals}
    month = by_name.get(request.GET.get("month", "")) or max(totals, default=this_month())
    return show(
        request,
        topic,
        "curate/visitors.html",
        "Visitors",
        totals=totals,
        month=month,
        searches=report.top_queries(topic, month, Action.SEARCHED)[:SHOWN_LINES],
        empty_searches=_as_empty(topic, list(report.top_queries(topic, month, Action.FOUND_NOTHING)[:SHOWN_LINES])),
        resources={
            "Records most opened": report.top_resources(topic, month, Action.OPENED, SHOWN_LINES),
            "Links most followed": report.top_resources(topic, month, Action.FOLLOWED, SHOWN_LINES),
        },
        shown_lines=SHOWN_LINES,
    )


@topic_page()
@require_POST
def use_search(request: HttpRequest, topic: Topic, pk: int) -> HttpResponse:
    row = get_object_or_404(topic.visit_counts.exclude(query=""), pk=pk)
    try:
        (_add_keyword if "keyword" in request.POST else _add_query)(request, topic, row.query)
    except ValueError as error:
        messages.error(request, str(error))
    return redirect(f"{address('curate:visitors', topic)}?month={row.month:%Y-%m}")


def _add_keyword(request: HttpRequest, topic: Topic, query: str) -> None:
    if not (keyword := _as_keyword(query)):
        raise ValueError("That search has no words to make a keyword of.")
    if problems := add_keywords(topic, [Term(keyword, Role.SUBJECT)]).problems:
        raise ValueError(problems[0])
    tell_changed(request, topic, f"“{keyword}” is now a keyword.")


def _add_query(request: HttpRequest, topic: Topic, query: str) -> None:
    from crawler.discovery import queries

    queries.add_queries(topic, [query])
    advice = "It is sent while the crawl runs." if queries.services(topic) else "Run it there, and paste the results."
    sentence = '“{}” is now among the <a href="{}">queries for seeds</a>. {}'
    messages.success(request, format_html(sentence, query, address("curate:queries", topic), advice))


def _as_empty(topic: Topic, rows: list[VisitCount]) -> list[EmptySearch]:
    queries = {text.casefold() for text in topic.queries.values_list("text", flat=True)}
    keywords = {row: _as_keyword(row.query) for row in rows}
    known = set(topic.keywords.filter(key__in=map(Keyword.key_of, keywords.values())).values_list("key", flat=True))
    return [
        EmptySearch(row, keyword, Keyword.key_of(keyword) in known, row.query.casefold() in queries)
        for row, keyword in keywords.items()
    ]


def _as_keyword(query: str) -> str:
    """Its words without quotes, operators or what it excludes."""
    from catalog.search.syntax import parse

    words = parse(query).prose
    return words if fold(words).strip() else ""
