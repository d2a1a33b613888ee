"""What a source's entries do to resources. None of it changes what a person has decided or edited."""

from collections.abc import Iterable, Iterator
from http import HTTPStatus

from django.db.models import QuerySet
from django.utils import timezone

from canon.publications import PublicationType
from canon.url_causes import UrlCause
from catalog.db.chunks import chunks, id_chunks
from catalog.fields import CRAWLED_NAMES
from catalog.models import Flag, Resource, Topic
from catalog.models.flag import SENTENCES
from catalog.moderation.names import respell_find
from crawler.discovery.sources.dublin_core import document_of
from crawler.frontier.chains import destination, keys_leading_to
from crawler.frontier.locking import locked
from crawler.frontier.states import UNFETCHED, move
from crawler.judging.assessment import Verdict
from crawler.models import SourceEntry, Url, WatchedSource
from crawler.pipeline.analyse import find_in
from crawler.pipeline.context import TopicContext
from crawler.pipeline.save_resource import draft, keep
from crawler.pipeline.seeds import refetch

WITHDRAWN = SENTENCES[Flag.Cause.WITHDRAWN]
STILL_TO_FETCH = (*UNFETCHED, Url.State.OUTSIDE)
NO_WORK = (Url.State.HUB, Url.State.EXCLUDED, Url.State.SKIPPED, Url.State.REDIRECTED)


def entries_at(source: WatchedSource, keys: Iterable[int], **more: bool) -> Iterator[SourceEntry]:
    for chunk in chunks(keys):
        yield from source.entries.filter(key__in=chunk, **more).select_related("url")


def queue_record(loaded: TopicContext, entry: SourceEntry) -> None:
    """Make a resource of the entry alone. If its page can be read later, that fills in what the entry lacks."""
    url, source = entry.url, entry.source
    if loaded.exclusions.match(url.address):
        return
    find = find_in(document_of(entry.record, url.address), loaded.judge)
    if find.assessment.verdict == Verdict.OFF_TOPIC and not source.take_all:
        return
    with locked(loaded.topic):
        known_id = destination(Url.objects.get(pk=url.pk)).resource_id
        resource_id = known_id or keep(find, loaded, referrer_id=url.referrer_id).resource.pk
        Url.objects.filter(pk=url.pk, resource=None).update(resource=resource_id)
    _apply(loaded, entry, resource_id)


def settle_entries(topic: Topic) -> None:
    """Deal with the entries whose addresses the crawl has tried since they were listed."""
    tried = SourceEntry.objects.filter(source__topic=topic, is_settled=False).exclude(url__state__in=STILL_TO_FETCH)
    loaded = None
    for ids in id_chunks(tried):
        loaded = loaded or TopicContext(topic)
        for entry in SourceEntry.objects.filter(pk__in=ids).select_related("url", "source"):
            end = destination(entry.url)
            if end.state in STILL_TO_FETCH:
                continue
            if resource_id := end.resource_id or entry.url.resource_id:
                if not _apply(loaded, entry, resource_id):
                    continue
            elif entry.source.take_all and _may_exist(end):
                queue_record(loaded, entry)
            SourceEntry.objects.filter(pk=entry.pk).update(is_settled=True, record={})


def is_described_by_repository(resource: Resource) -> bool:
    """Whether a repository's record leads to it. That description outranks a new reading of its page."""
    own = resource.addresses.values_list("key", flat=True)
    keys = {key for each in own for key in keys_leading_to(resource.topic_id, each)}
    urls = Url.objects.filter(topic=resource.topic_id, key__in=keys)
    return SourceEntry.objects.filter(url__in=urls, source__kind=WatchedSource.Kind.REPOSITORY).exists()


def withdraw(entry: SourceEntry) -> None:
    """An untouched find is set aside, and a published resource is flagged for a moderator."""
    topic, resources = entry.source.topic, _resource_of(entry)
    with locked(topic):
        _untouched(resources).update(aside=Resource.Aside.WITHDRAWN, reason=WITHDRAWN, keep_in_queue=False)
        public = resources.filter(status=Resource.Status.APPROVED)
        Flag.objects.raise_on(list(public.values_list("pk", flat=True)), Flag.Cause.WITHDRAWN, "")
        waiting = Url.objects.filter(pk=entry.url_id, state__in=STILL_TO_FETCH, is_seed=False)
        move(topic, waiting, Url.State.SKIPPED, WITHDRAWN, cause=UrlCause.WITHDRAWN)
        SourceEntry.objects.filter(pk=entry.pk).update(is_deleted=True, is_settled=True, record={})


def restore(entry: SourceEntry) -> None:
    """For a deleted record that its repository lists again."""
    resources = _resource_of(entry)
    reason = "Its repository lists it again."
    resources.filter(aside=Resource.Aside.WITHDRAWN).update(aside="", reason=reason, scored_with=0)
    Flag.objects.open().filter(resource__in=resources, cause=Flag.Cause.WITHDRAWN).delete()
    refetch(Url.objects.filter(pk=entry.url_id, cause=UrlCause.WITHDRAWN))


def _apply(loaded: TopicContext, entry: SourceEntry, resource_id: int) -> bool:
    """A repository's own description is better than one read from a page. A feed's title is not.

    False if it must wait, since a moderator has the resource open and must decide on what they saw.
    """
    source, found = entry.source, Resource.objects.filter(pk=resource_id)
    if found.filter(claimed_until__gt=timezone.now()).exists():
        return False
    if source.take_all:
        reason = f"The source {source} lists it, and all that it lists is queued."
        _untouched(found).exclude(aside=Resource.Aside.RULE).update(aside="", reason=reason, keep_in_queue=True)
    if source.kind != WatchedSource.Kind.REPOSITORY:
        return True
    described = draft(find_in(document_of(entry.record, entry.url.address), loaded.judge), loaded)
    given = {name for name in CRAWLED_NAMES if getattr(described, name) not in ("", [], PublicationType.OTHER)}
    if "description" not in entry.record:
        given.discard("synopsis")
    with locked(loaded.topic):
        pending = found.filter(status=Resource.Status.PENDING, origin=Resource.Origin.CRAWLED)
        if resource := pending.select_for_update().first():
            names = given - set(resource.edited_fields)
            values = {name: getattr(described, name) for name in names}
            if "authors" in names:
                values["corporate_authors"] = described.corporate_authors
            doubtful = [name for name in resource.doubtful if name not in names]
            runners_up = {name: others for name, others in resource.runners_up.items() if name in doubtful}
            found.update(**values, doubtful=doubtful, runners_up=runners_up)
            resource.refresh_from_db()
            respell_find(resource)
    return True


def _untouched(resources: QuerySet[Resource]) -> QuerySet[Resource]:
    return resources.filter(status=Resource.Status.PENDING, origin=Resource.Origin.CRAWLED, decisions=None)


def _resource_of(entry: SourceEntry) -> QuerySet[Resource]:
    return Resource.objects.filter(pk=destination(entry.url).resource_id or entry.url.resource_id or 0)


def _may_exist(url: Url) -> bool:
    """Whether a person might find a work there, though the crawler kept none."""
    is_gone = url.status_code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
    return not (is_gone or url.state in NO_WORK or url.cause in (UrlCause.NOINDEX, UrlCause.NOT_A_DOCUMENT))
