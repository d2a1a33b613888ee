"""A record in simple Dublin Core."""

from catalog.exchange.citation import CitedAs, citation_of
from catalog.record import Record

Elements = list[tuple[str, str]]

# Terms of the DCMI Type Vocabulary, for works that are not text.
_BROAD_TYPES = {CitedAs.VIDEO: "MovingImage", CitedAs.DATA_SET: "Dataset"}


def elements_of(record: Record) -> Elements:
    """The names and values. The first identifier is the address of the work itself."""
    cited = citation_of(record)
    own_type = "book" if cited.kind is CitedAs.BOOK else record["type"]
    elements = [
        ("title", cited.title or cited.url),
        *(("creator", author.inverted) for author in cited.authors),
        *(("subject", subject) for subject in dict.fromkeys([*record["categories"], *cited.keywords])),
        ("description", cited.abstract),
        ("publisher", cited.publisher),
        ("date", cited.date),
        ("type", "book chapter" if cited.kind is CitedAs.CHAPTER else own_type),
        ("type", _BROAD_TYPES.get(cited.kind, "Text") if own_type else ""),
        ("identifier", cited.url),
        ("identifier", cited.doi and f"doi:{cited.doi}"),
        ("source", "" if cited.source == cited.publisher else cited.source),
        ("language", cited.language),
        ("relation", (record["part_of"] or {}).get("url")),
        ("coverage", (record["place"] or {}).get("name")),
    ]
    return [(name, value) for name, value in elements if value]
