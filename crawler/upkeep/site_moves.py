"""Rewrites the addresses of a site that has moved, or of one part of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from canon.urls import BadUrl, address, origin_of, site_of, typed_address
from catalog.models import Resource, Topic
from catalog.moderation import decisions
from crawler.frontier.chosen_sites import choose_sites, sort_frontier
from crawler.frontier.fence import Fence
from crawler.models import ChosenSite
from crawler.pipeline.seeds import add_seeds, remove_seeds, seeds_of


class Rewrite(NamedTuple):
    resource_id: int
    old: str
    new: str


@dataclass(frozen=True, slots=True)
class Move:
    """Two beginnings of addresses, with no final slash. The old one covers http and https, with "www." and without."""

    old: str
    new: str

    @classmethod
    def typed(cls, old: str, new: str) -> Self:
        """Raises BadUrl."""
        beginnings = [typed_address(text) for text in (old, new)]
        if any("?" in each for each in beginnings):
            raise BadUrl("Give the beginning that the addresses share, such as example.org/papers, with no “?” in it.")
        return cls(*(each.rstrip("/") for each in beginnings))

    def __str__(self) -> str:
        return f"{self.old} moved to {self.new}"

    def rewrite(self, url: str) -> str | None:
        """None for an address that the move leaves as it is."""
        rest = _after(self.old, url)
        has_moved_deeper = _after(self.old, self.new) and _after(self.new, url) is not None
        if rest is None or has_moved_deeper:
            return None
        rewritten = address(self.new + rest)
        return None if rewritten == url else rewritten


@dataclass(slots=True)
class Moved:
    resources: int = 0
    seeds: int = 0
    problems: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        return f"Addresses rewritten: {self.resources:,}. Seeds rewritten: {self.seeds:,}."


def preview(topic: Topic, move: Move) -> list[Rewrite]:
    resources = topic.resources.filter(site=site_of(move.old + "/"), merged_into=None).order_by("pk")
    return [Rewrite(pk, url, new) for pk, url in resources.values_list("pk", "url") if (new := move.rewrite(url))]


def carry_out(
    topic: Topic, move: Move, user: User | None, progress: Callable[[int, int], None] = lambda done, total: None
) -> Moved:
    """Each rewrite is an edit, which can be undone, and the old address stays as another. It is safe to run twice."""
    moved, rewrites = Moved(), preview(topic, move)
    _widen_fence(topic, move, user, moved)
    for done, rewrite in enumerate(rewrites):
        progress(done, len(rewrites))
        if not (resource := Resource.objects.filter(pk=rewrite.resource_id, url=rewrite.old).first()):
            continue
        try:
            decisions.edit(resource, user, {"url": rewrite.new}, str(move))
            moved.resources += 1
        except ValidationError as error:
            moved.problems.append(f"{rewrite.old}: {' '.join(error.messages)}")
        except decisions.Conflict as error:
            moved.problems.append(f"{rewrite.old}: {error}")
    _move_larger_works(topic, move, user, moved)
    seeds = {pk: new for pk, url in seeds_of(topic).values_list("pk", "address") if (new := move.rewrite(url))}
    add_seeds(topic, seeds.values())
    remove_seeds(topic, seeds_of(topic).filter(pk__in=seeds))
    moved.seeds = len(seeds)
    _move_sources(topic, move)
    _move_corrections(topic, move)
    return moved


def _widen_fence(topic: Topic, move: Move, user: User | None, moved: Moved) -> None:
    """Choose the new place of whatever was chosen, or its seeds would be held back and its links never checked."""
    fence = Fence.of(topic)
    chosen = [move.old + "/"] if fence.holds(move.old + "/") else [f"https://{each}" for each in fence.patterns]
    if not (outside := [url for url in map(move.rewrite, chosen) if url and not fence.holds(url)]):
        return
    try:
        patterns = [*fence.patterns, *map(ChosenSite.tidy, outside)]
        choose_sites(topic, patterns, fence.takes_documents, user.get_username() if user else "")
    except ValueError as error:
        moved.problems.append(f"{move.new}: {error}")
    else:
        sort_frontier(topic)


def _move_larger_works(topic: Topic, move: Move, user: User | None, moved: Moved) -> None:
    """Each part publishes the address of its larger work."""
    parts = topic.resources.filter(part_of_url__contains=site_of(move.old + "/"), merged_into=None)
    for pk, old in list(parts.values_list("pk", "part_of_url")):
        if not ((new := move.rewrite(old)) and (part := parts.filter(pk=pk, part_of_url=old).first())):
            continue
        position = part.part_position  # an edit would take it for another work, and forget this
        try:
            with transaction.atomic():
                decisions.edit(part, user, {"part_of_url": new, "part_of_title": part.part_of_title}, str(move))
                Resource.objects.filter(pk=pk).update(part_position=position)
        except (ValidationError, decisions.Conflict):
            moved.problems.append(f"{part.url}: The address of its larger work could not be rewritten.")


def _move_sources(topic: Topic, move: Move) -> None:
    """Each is checked at once, and what it lists is worked out afresh. One whose new address is watched is dropped."""
    sources = list(topic.sources.all())
    watched = {source.url for source in sources}
    for source in sources:
        url = move.rewrite(source.url)
        if url in watched:
            source.delete()
        elif url or move.rewrite(source.list_url):
            fresh = {"kind": "", "list_url": "", "resumption_token": "", "trouble": "", "due_at": 0, "lease": 0}
            topic.sources.filter(pk=source.pk).update(url=url or source.url, **fresh)
            watched.add(url or source.url)
    if watched != {source.url for source in sources}:
        topic.revise()


def _move_corrections(topic: Topic, move: Move) -> None:
    """They hold for a whole site, so the old one keeps its own if only a part of it has moved."""
    old, new = (site_of(each + "/") for each in (move.old, move.new))
    is_whole_site = origin_of(move.old + "/") == move.old
    for correction in topic.corrections.filter(site=old) if old != new else ():
        if any(other.old == correction.old for other in topic.corrections.filter(site=new, field=correction.field)):
            continue
        correction.site = new
        if not is_whole_site:
            correction.pk = None
        correction.save()


def _after(beginning: str, url: str) -> str | None:
    """The rest of an address, if it begins so. "/papers" does not begin "/papers-old"."""
    start, whole = (each.partition("://")[2].removeprefix("www.") for each in (beginning, url))
    rest = whole.removeprefix(start)
    return rest if whole.startswith(start) and rest[:1] in ("", "/", "?") else None
