"""Gives each book whose chapters were found a pending resource of its own, so that it can be approved whole."""

from dataclasses import replace

from canon.publications import PublicationType
from canon.urls import site_of, url_key
from catalog.models import Address, Resource
from crawler.frontier.locking import locked
from crawler.frontier.states import READ
from crawler.models import FindEvidence, Url
from crawler.pipeline.context import TopicContext
from crawler.pipeline.site_records.find_evidence import chosen_in
from crawler.pipeline.site_records.site_samples import site_key
from crawler.reading.document import LargerWork
from crawler.reading.evidence import BookEvidence, Evidence, PageSign, without_index

REASON = "Parts of it are on topic."

_NO_PAGE = (Url.State.FAILED, Url.State.FORBIDDEN, Url.State.EXCLUDED, Url.State.NO_CONTENT, Url.State.UNREADABLE)
_OF_THE_BOOK = (PageSign.COPYRIGHT, PageSign.MARGIN)


def address_of_whole(work: LargerWork, part: Resource, evidence: Evidence, loaded: TopicContext) -> str:
    """The address of the work's resource, which is made if need be. None is made for a page that cannot be had."""
    folder = without_index(work.url)
    spellings = {url_key(url): url for url in (work.url, folder, folder + "index.html" * folder.endswith("/"))}
    held = Address.objects.filter(topic=loaded.topic, key__in=spellings).exclude(resource=part)
    known = held.values_list("resource__url", "resource__evidence__is_whole").first()
    if known and known[1] is not False:
        return str(known[0])
    if part.aside or loaded.exclusions.match(work.url):
        return str(known[0]) if known else work.url
    with locked(loaded.topic):
        if address := held.select_related("resource").first():
            _mark_as_whole(address.resource, work)
            return address.resource.url
        states = dict(Url.objects.filter(topic=loaded.topic, key__in=spellings).values_list("key", "state"))
        state = states.get(url_key(work.url))
        if state not in _NO_PAGE and (state in READ or loaded.exclusions.fence.holds(work.url)):
            others = [spellings[key] for key, state in states.items() if state not in _NO_PAGE]
            _create(work, part, evidence, list(dict.fromkeys([work.url, *others])))
    return work.url


def _mark_as_whole(resource: Resource, work: LargerWork) -> None:
    """It may not have known that it heads a book, and have been set aside as a home page."""
    if row := FindEvidence.objects.filter(resource=resource).first():
        evidence = Evidence.from_json(row.evidence)
        row.evidence = replace(evidence, book=BookEvidence(evidence.url, work.title)).as_json()
        row.is_whole = row.is_due = True
        row.save()


def _create(work: LargerWork, part: Resource, evidence: Evidence, addresses: list[str]) -> None:
    """Its front page is off topic, a bare list of contents, or still to be read. So a part speaks for it."""
    whole = Resource.objects.create(
        topic_id=part.topic_id,
        url=work.url,
        site=site_of(work.url),
        format="html",
        title=work.title,
        type=PublicationType.BOOK,
        language=part.language,
        primary_category_id=part.primary_category_id,
        score=part.score,
        reason=REASON,
        found_via=part.url,
    )
    Address.objects.bulk_create(
        [Address(topic_id=part.topic_id, resource=whole, url=url, key=url_key(url)) for url in addresses],
        ignore_conflicts=True,
    )
    candidates = {
        name: tuple(each for each in offered if name == "publisher" or each.evidence in _OF_THE_BOOK)
        for name, offered in evidence.candidates.items()
    }
    stand_in = Evidence(work.url, evidence.home, candidates, book=BookEvidence(work.url, work.title))
    FindEvidence.objects.create(
        resource=whole,
        topic_id=part.topic_id,
        site_key=site_key(evidence),
        evidence=stand_in.as_json(),
        chosen=chosen_in(whole),
        is_whole=True,
    )
