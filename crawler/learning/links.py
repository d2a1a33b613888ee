"""Retrains the link model as a crawl goes, and reorders the waiting frontier by it."""

from catalog.db.bulk import update_rows
from crawler.frontier.locking import locked
from crawler.frontier.ranking import PINNED, rerank
from crawler.judging.links.model import LinkCandidate, train_links
from crawler.models import Crawl, TrainedModel, Url
from crawler.pipeline.context import LINK_MODEL, TopicContext, approved_words

MIN_PAGES_BETWEEN_TRAININGS = 24
MAX_PAGES_BETWEEN_TRAININGS = 20_000
GROWTH_BETWEEN_TRAININGS = 0.15
MAX_TRAINING_PAGES = 3000  # the latest
# A verdict moves a page's relevance only so far, since a near miss is often the road to pages that are wanted.
VERDICT_SHARE = 0.25
REORDER_URLS = 1500  # at most, in one step
YOUNG_PAGES = 2000  # until then each model differs much from the last, and the frontier is reordered at once
REORDER_URLS_PER_PAGE = 20  # later, so that a page costs the same however large the frontier is
MIN_CHANGE = 0.03  # a priority that moves by a smaller share than this is not worth a write


def learn_links(loaded: TopicContext, crawl: Crawl, pages: int) -> None:
    """Take the next small step, if one is due. Workers call this after each batch of pages, and so share the work."""
    gap = GROWTH_BETWEEN_TRAININGS * crawl.links_trained_on
    gap = min(max(gap, MIN_PAGES_BETWEEN_TRAININGS), MAX_PAGES_BETWEEN_TRAININGS)
    if loaded.link_encoder and not crawl.links_trained_on:
        gap = 1  # the topic's own words can order the seeds' links
    step = REORDER_URLS if crawl.pages < YOUNG_PAGES else min(REORDER_URLS_PER_PAGE * pages, REORDER_URLS)
    if crawl.reordered_to is not None:
        _reorder(loaded, step)
    elif crawl.pages >= crawl.links_trained_on + gap:
        unclaimed = Crawl.objects.filter(pk=crawl.pk, links_trained_on=crawl.links_trained_on)
        if unclaimed.update(links_trained_on=crawl.pages):
            _retrain(loaded)
            _reorder(loaded, step)


def start_reordering(crawl: Crawl) -> None:
    """Call this, with the frontier locked, when what weighs links has changed. A pass that is under way goes on."""
    crawl.links_version, crawl.reordered_to = crawl.links_version + 1, crawl.reordered_to or 0
    crawl.save(update_fields=["links_version", "reordered_to"])


def _retrain(loaded: TopicContext) -> None:
    topic = loaded.topic
    latest = Url.objects.filter(topic=topic, fetched_at__isnull=False).order_by("-fetched_at")[:MAX_TRAINING_PAGES]
    leads, outcomes = [], []
    for evidence, anchor, address, relevance, approved in latest.values_list(
        "evidence", "anchor", "address", "relevance", "approved"
    ):
        if evidence and relevance is not None:
            leads.append(LinkCandidate(bytes(evidence), anchor, address))
            outcomes.append(relevance if approved is None else relevance + VERDICT_SHARE * (approved - relevance))
    arrays = train_links(leads, outcomes, approved_words(topic), loaded.link_encoder)
    with locked(topic) as crawl:
        model, _ = TrainedModel.objects.get_or_create(topic=topic, name=LINK_MODEL)
        model.replace_arrays(arrays)
        model.report = {"pages": len(leads)}
        model.save()
        start_reordering(crawl)


def _reorder(loaded: TopicContext, step: int) -> None:
    with locked(loaded.topic) as crawl:
        if crawl.reordered_to is None:
            return
        waiting = Url.objects.filter(topic=loaded.topic, state=Url.State.WAITING, pk__gt=crawl.reordered_to)
        columns = waiting.order_by("pk").values_list("pk", "site", "priority", "evidence", "anchor", "address")
        rows = list(columns[:step])
        crawl.reordered_to = rows[-1][0] if len(rows) == step else None
        rows = [row for row in rows if row[2] < PINNED and row[3]]
        priorities = loaded.link_model(crawl).priorities([LinkCandidate(bytes(row[3]), *row[4:]) for row in rows])
        moved = [(new, row) for new, row in zip(priorities, rows, strict=True) if abs(new - row[2]) > MIN_CHANGE * new]
        update_rows(Url, ["priority"], [(new, row[0]) for new, row in moved])
        rerank({row[1] for _, row in moved})
        crawl.save(update_fields=["reordered_to"])
