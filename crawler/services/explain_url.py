"""Why a page is missing: what became of its address, what the crawler makes of it now, and adding it anyway."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.template.defaultfilters import pluralize
from django.utils import timezone

from canon.keywords import Role
from canon.url_causes import UrlCause
from canon.urls import origin_of, site_of, text_key, url_key
from catalog.models import Address, Keyword, Resource, ResourceText, Topic
from catalog.moderation import decisions
from crawler import jobs
from crawler.frontier.locking import locked
from crawler.frontier.states import move
from crawler.models import Job, Site, Url
from crawler.pipeline.seeds import urls_at

if TYPE_CHECKING:
    from crawler.services.inspection import Inspection, Inspector

MAX_TRAIL = 20
SHOWN_TEXT_CHARS = 3000


@dataclass(frozen=True, slots=True)
class History:
    url: Url | None
    trail: list[Url]  # the pages that led to it, from the seed on
    resource: Resource | None
    site: Site | None
    reason: str = ""  # the URL's, less whatever no longer holds


def history(topic: Topic, address: str) -> History:
    url = urls_at(topic, [address]).select_related("redirect").first()
    site = topic.sites.filter(key=text_key(origin_of(address))).first()
    resource = _resource_at(topic, address) or (url and url.redirect and url.redirect.resource) or None
    return History(url, _trail(url) if url else [], resource, site, _reason_now(topic, url) if url else "")


def try_out(job: Job, address: str) -> jobs.Result:
    """Judge an address, or else the job's file as if it lay there. Nothing is stored."""
    from crawler.fetching.traps import not_a_document, trap
    from crawler.pipeline.identity.duplicates import original_of
    from crawler.services.inspection import Inspector

    topic = jobs.topic_of(job)
    with Inspector(topic) as inspector:
        inspection = _inspect(job, inspector, address)
    record = inspection.as_record()
    original_id = original_of(topic, inspection.find) if inspection.find and address else None
    return {
        "address": address,
        "file": next((file.name for file in jobs.files_of(job)), ""),
        "steps": inspection.steps,
        "unfollowed": address and (not_a_document(address) or trap(address, today=timezone.localdate())),
        "original": original_id and {"pk": original_id, "title": str(topic.resources.get(pk=original_id))},
        "record": record | {"text": (record["text"] or "")[:SHOWN_TEXT_CHARS], "links": len(record["links"])},
    }


def add_anyway(job: Job, address: str) -> jobs.Result:
    """Put a page in the review queue to stay. If it cannot be read or may not be indexed, only its address goes."""
    from crawler.pipeline.save_resource import keep
    from crawler.reading.soft_errors import SoftError
    from crawler.services.inspection import Inspector

    topic, who = jobs.topic_of(job), job.user.get_username() if job.user else "A curator"
    with Inspector(topic) as inspector:
        inspection = _inspect(job, inspector, address, despite_rules=True)
    is_wall = inspection.find and inspection.find.document.not_a_resource == SoftError.CONSENT
    find, reason = None if inspection.noindex or is_wall else inspection.find, f"{who} added it by hand."
    with locked(topic):
        resource = _resource_at(topic, address)
        is_new = resource is None
        if find:
            kept = keep(find, inspector.loaded, known_id=resource.pk if resource else None)
            resource, is_new = kept.resource, kept.is_new
        resource = resource or _bare_resource(topic, address)
        Address.objects.get_or_create(
            topic=topic, key=url_key(address), defaults={"resource": resource, "url": address}
        )
        if is_new:
            Resource.objects.filter(pk=resource.pk).update(origin=Resource.Origin.ADDED, reason=reason)
        resource.refresh_from_db()
        if resource.status == Resource.Status.APPROVED:
            return {"summary": f"“{resource}” is published already."}
        decisions.requeue(resource, job.user, reason)
    dropped = urls_at(topic, [address]).filter(state__in=[Url.State.OFF_TOPIC, Url.State.NEAR_MISS])
    move(topic, dropped, Url.State.KEPT, reason, cause=UrlCause.ADDED, resource=resource)
    urls_at(topic, [address]).filter(resource=None).update(resource=resource)
    problems = [] if find else [f"{inspection.error or inspection.reason} So give it a title when you review it."]
    return {"summary": f"“{resource}” is in the review queue.", "problems": problems}


def _inspect(job: Job, inspector: "Inspector", address: str, *, despite_rules: bool = False) -> "Inspection":
    from crawler.pipeline.results import Download
    from crawler.reading.document import Source

    if file := next(jobs.files_of(job), None):
        jobs.report(job, 0, note=f"Reading {file.name}")
        return inspector.download(Download(Source(file.content, address, filename=file.name)))
    jobs.report(job, 0, note=f"Fetching {address}")
    return inspector.address(address, despite_rules=despite_rules)


def _reason_now(topic: Topic, url: Url) -> str:
    """An exclusion keyword is blamed only while the topic has it. An off-topic page lacked keywords in any case."""
    if url.cause != UrlCause.EXCLUSION_KEYWORD:
        return url.reason
    keys = [Keyword.key_of(text) for text in url.exclusion_keywords.splitlines()]
    standing = [f"“{keyword.text}”" for keyword in topic.keywords.filter(key__in=keys, role=Role.EXCLUDE)]
    named = f"the exclusion keyword{pluralize(standing)} {', '.join(standing)}"
    if url.state != Url.State.NEAR_MISS:
        return "It has too few of the topic's keywords." + (f" It also has {named}." if standing else "")
    return f"It has {named}." if standing else "The exclusion that kept it out has been removed. Fetch it afresh."


def _resource_at(topic: Topic, address: str) -> Resource | None:
    known = Address.objects.filter(topic=topic, key=url_key(address)).select_related("resource").first()
    return (known.resource.merged_into or known.resource) if known else None


def _bare_resource(topic: Topic, address: str) -> Resource:
    resource = Resource.objects.create(topic=topic, url=address, site=site_of(address))
    ResourceText.objects.create(resource=resource, text="")
    return resource


def _trail(url: Url) -> list[Url]:
    """Each URL keeps its best referrer. Two may name each other, if a later link was the better."""
    trail = [url]
    while len(trail) <= MAX_TRAIL and not trail[0].is_seed:
        referrer = Url.objects.filter(pk=trail[0].referrer_id).first() if trail[0].referrer_id else None
        if not referrer or referrer in trail:
            break
        trail.insert(0, referrer)
    return trail
