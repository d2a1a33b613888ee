"""What one site's parameters are known to do.

The evidence is pairs of fetched addresses with one path. If they gave the same page, the parameters in which they
differ look harmless. If they differ in one parameter and gave different pages, it matters on that path for good.
"""

import json
from dataclasses import asdict, dataclass, field
from typing import NamedTuple, Self

from canon.urls import text_key, url_key
from crawler.frontier.parameters.listings import FilteredListing, listing_key
from crawler.frontier.parameters.parsing import IDENTIFYING, PAGING, ParsedAddress, differing_names, is_token, parse
from crawler.frontier.parameters.samples import PageSample

MIN_WORKS = 2  # one page may only be what the site shows for anything that it lacks, or will not show
MIN_TOKENS = 4  # harmless values, before those not yet seen are taken to be harmless too
MIN_PLAIN_VALUES = 8
MIN_VALUES_OF_ONE_WORK = 20
MAX_OBSERVATIONS = 40  # of one parameter
MAX_PATHS = 20  # a parameter that matters on so many matters everywhere
MAX_PARAMETERS = 50
MAX_LISTINGS = 20


class HarmlessValue(NamedTuple):
    path: int  # a hash
    work: int  # its resource's id, or its digest
    value: str | None  # None if the parameter was left out


@dataclass(slots=True)
class ParameterEvidence:
    harmless: list[HarmlessValue] = field(default_factory=list)
    matters_on: list[int] = field(default_factory=list)  # hashes of paths

    def is_harmless(self, value: str | None, path: int) -> bool:
        if path in self.matters_on or len(self.matters_on) >= MAX_PATHS:
            return False
        if len({each.work for each in self.harmless if each.value == value}) >= MIN_WORKS:
            return True
        if value is None:
            return False
        alike = [each for each in self.harmless if each.value and _form(each.value) == _form(value)]
        values = {each.value for each in alike}
        if len({each.work for each in alike}) >= MIN_WORKS:
            return len(values) >= (MIN_TOKENS if is_token(value) else MIN_PLAIN_VALUES)
        return len(values) >= MIN_VALUES_OF_ONE_WORK and alike[0].path == path


@dataclass(slots=True)
class ParameterRules:
    parameters: dict[str, ParameterEvidence] = field(default_factory=dict)
    listings: dict[str, FilteredListing] = field(default_factory=dict)
    unchecked_to: int = 0  # waiting URLs up to this id were added before the rules last changed

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text or "{}")
        parameters = {
            name: ParameterEvidence([HarmlessValue(*each) for each in evidence["harmless"]], evidence["matters_on"])
            for name, evidence in stored.get("parameters", {}).items()
        }
        listings = {key: FilteredListing(**listing) for key, listing in stored.get("listings", {}).items()}
        return cls(parameters, listings, stored.get("unchecked_to", 0))

    def to_json(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))

    def ignored_names(self, address: ParsedAddress) -> list[str]:
        return [
            name
            for name, value in address.values.items()
            if name in self.parameters and self.parameters[name].is_harmless(value, text_key(address.path))
        ]

    def page_key(self, address: ParsedAddress) -> int | None:
        """What the addresses of one page share: the key of its plainest address. None if nothing in it is ignored."""
        if not (ignored := self.ignored_names(address)):
            return None
        values = dict(address.values)
        for name in ignored:
            if is_token(values[name]) or self.parameters[name].is_harmless(None, text_key(address.path)):
                del values[name]
            else:
                values[name] = "*"
        query = "&".join(f"{name}={value}" for name, value in values.items())
        return url_key(f"{address.path}?{query}" if query else address.path)

    def is_needless_filter(self, address: ParsedAddress) -> bool:
        listing = self.listings.get(listing_key(address)) if self.listings else None
        return listing is not None and listing.is_exhausted and listing.combines_filters(address)

    def listing_at(self, address: ParsedAddress) -> FilteredListing:
        """It is added if it is new. The one that has gone longest without a visit makes room."""
        key = listing_key(address)
        listing = self.listings[key] = self.listings.pop(key, FilteredListing())
        if len(self.listings) > MAX_LISTINGS:
            del self.listings[next(iter(self.listings))]
        return listing

    def compare(self, one: PageSample, other: PageSample) -> None:
        """Learn from two pages that have one path."""
        ours, theirs = parse(one.address), parse(other.address)
        names, path = differing_names(ours, theirs), text_key(ours.path)
        if one.is_same_as(other):
            for name in names:
                for address in (ours, theirs):
                    self._note_harmless(
                        name, HarmlessValue(path, one.resource_id or one.digest, address.values.get(name))
                    )
        elif one.differs_from(other):
            suspects = names.difference(self.ignored_names(ours), self.ignored_names(theirs)) or names
            if len(suspects) == 1:
                self._note_matters(suspects.pop(), path)

    def _note_harmless(self, name: str, seen: HarmlessValue) -> None:
        evidence = self._evidence(name)
        if evidence is None or seen.path in evidence.matters_on or seen in evidence.harmless:
            return
        # No work may fill the list, or a second could never confirm it.
        of_this_work = sum(each.work == seen.work for each in evidence.harmless)
        if len(evidence.harmless) < MAX_OBSERVATIONS and of_this_work < MIN_VALUES_OF_ONE_WORK + 1:
            evidence.harmless.append(seen)

    def _note_matters(self, name: str, path: int) -> None:
        evidence = self._evidence(name)
        if evidence and path not in evidence.matters_on and len(evidence.matters_on) < MAX_PATHS:
            evidence.matters_on.append(path)
            evidence.harmless = [each for each in evidence.harmless if each.path != path]

    def _evidence(self, name: str) -> ParameterEvidence | None:
        if name.lower() in IDENTIFYING or name.lower() in PAGING:
            return None
        if name not in self.parameters and len(self.parameters) < MAX_PARAMETERS:
            self.parameters[name] = ParameterEvidence()
        return self.parameters.get(name)


def _form(value: str) -> str:
    """A site may use one name for a token here and for an id there."""
    return "token" if is_token(value) else "number" if value.isdigit() else "word"
