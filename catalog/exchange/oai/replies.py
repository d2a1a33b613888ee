"""The XML that answers each of the six verbs."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.utils import timezone
from lxml import etree

from catalog.exchange.oai import arguments
from catalog.exchange.oai.arguments import METADATA_PREFIX, ProtocolError, timestamp
from catalog.exchange.oai.dublin_core import Elements
from catalog.exchange.oai.items import TopicItems
from catalog.models import Topic
from catalog.models.oai_item import OaiItem

_OAI = "http://www.openarchives.org/OAI/2.0/"
_OAI_DC = f"{_OAI}oai_dc/"
_OAI_DC_SCHEMA = f"{_OAI}oai_dc.xsd"
_DC = "http://purl.org/dc/elements/1.1/"
_XSI = "http://www.w3.org/2001/XMLSchema-instance"
_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Element = etree._Element
Arguments = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class OaiRepository:
    topic: Topic
    base_url: str
    host: str  # as identifiers name it
    admin_email: str

    def answer(self, given: Iterable[tuple[str, list[str]]]) -> bytes:
        """The date is taken first: harvesters ask next time for what has changed since then."""
        root = etree.Element(f"{{{_OAI}}}OAI-PMH", nsmap={None: _OAI, "xsi": _XSI})  # type: ignore[dict-item]
        root.set(f"{{{_XSI}}}schemaLocation", f"{_OAI} {_OAI}OAI-PMH.xsd")
        _add(root, "responseDate", timestamp(timezone.now()))
        request = _add(root, "request", self.base_url)
        try:
            asked = arguments.checked(given)
            request.attrib.update({name: _allowed(value) for name, value in asked.items()})
            self._fill(_add(root, asked["verb"]), asked)
        except ProtocolError as error:
            del root[2:]
            _add(root, "error", str(error)).set("code", error.code)
            if error.code == "badArgument":  # the protocol forbids repeating them
                request.attrib.clear()
        return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)

    def _fill(self, reply: Element, asked: Arguments) -> None:
        items = TopicItems(self.topic)
        match asked["verb"]:
            case "Identify":
                self._identify(reply)
            case "ListMetadataFormats":
                if "identifier" in asked:
                    self._item(items, asked["identifier"])
                listed = _add(reply, "metadataFormat")
                _add_all(listed, metadataPrefix=METADATA_PREFIX, schema=_OAI_DC_SCHEMA, metadataNamespace=_OAI_DC)
            case "ListSets":
                _list_sets(reply, items, asked)
            case "GetRecord":
                arguments.require_known_format(asked)
                item = self._item(items, asked["identifier"])
                self._add_record(reply, item, items.records([item]).get(item.pk))
            case _:
                self._list(reply, items, asked)

    def _identify(self, reply: Element) -> None:
        _add_all(
            reply,
            repositoryName=self.topic.name,
            baseURL=self.base_url,
            protocolVersion="2.0",
            adminEmail=self.admin_email,
            earliestDatestamp=timestamp(self.topic.created_at),
            deletedRecord="persistent",
            granularity="YYYY-MM-DDThh:mm:ssZ",
        )

    def _list(self, reply: Element, items: TopicItems, asked: Arguments) -> None:
        selection = arguments.selection_of(asked)
        if selection.set_spec and not selection.resumes_at:
            _require_sets(items)
        page, next_id = items.page(selection)
        if not page:
            raise ProtocolError("noRecordsMatch", "No record matches.")
        if asked["verb"] == "ListRecords":
            records = items.records(page)
            for item in page:
                self._add_record(reply, item, records.get(item.pk))
        else:
            for item in page:
                self._add_header(reply, item, item.is_deleted)
        if next_id or selection.resumes_at:  # an empty token ends a list that came in parts
            _add(reply, "resumptionToken", selection.token_for(next_id) if next_id else "")

    @property
    def _identifier_prefix(self) -> str:
        return f"oai:{self.host}:{self.topic.slug}/"

    def _item(self, items: TopicItems, identifier: str) -> OaiItem:
        found = re.fullmatch(re.escape(self._identifier_prefix) + "([1-9][0-9]{0,17})", identifier)
        if not (item := items.get(int(found[1])) if found else None):
            raise ProtocolError("idDoesNotExist", "No record has that identifier.")
        return item

    def _add_header(self, parent: Element, item: OaiItem, is_deleted: bool) -> None:
        header = _add(parent, "header")
        if is_deleted:
            header.set("status", "deleted")
        _add_all(header, identifier=f"{self._identifier_prefix}{item.pk}", datestamp=timestamp(item.datestamp))
        for spec in item.set_specs:
            _add(header, "setSpec", spec)

    def _add_record(self, parent: Element, item: OaiItem, elements: Elements | None) -> None:
        record = _add(parent, "record")
        self._add_header(record, item, is_deleted=elements is None)
        if elements is not None:
            _add_dublin_core(_add(record, "metadata"), elements)


def _list_sets(reply: Element, items: TopicItems, asked: Arguments) -> None:
    if "resumptionToken" in asked:
        raise ProtocolError("badResumptionToken", "The sets come in one reply, so there is no token for them.")
    _require_sets(items)
    for spec, category in items.sets.items():
        listed = _add(reply, "set")
        _add_all(listed, setSpec=spec, setName=category.name)
        if category.description:
            _add_dublin_core(_add(listed, "setDescription"), [("description", category.description)])


def _require_sets(items: TopicItems) -> None:
    if not items.sets:
        raise ProtocolError("noSetHierarchy", "The catalogue has no categories, and so no sets.")


def _add_dublin_core(parent: Element, elements: Elements) -> None:
    container = etree.SubElement(parent, f"{{{_OAI_DC}}}dc", nsmap={"oai_dc": _OAI_DC, "dc": _DC})
    container.set(f"{{{_XSI}}}schemaLocation", f"{_OAI_DC} {_OAI_DC_SCHEMA}")
    for name, value in elements:
        _add(container, name, value, _DC)


def _add_all(parent: Element, **texts: str) -> None:
    for name, text in texts.items():
        _add(parent, name, text)


def _add(parent: Element, name: str, text: str = "", namespace: str = _OAI) -> Element:
    element = etree.SubElement(parent, f"{{{namespace}}}{name}")
    element.text = _allowed(text) or None
    return element


def _allowed(text: str) -> str:
    return _FORBIDDEN_IN_XML.sub(" ", text)
