"""An OAI-PMH 2.0 repository on a test site. It refuses whatever the protocol forbids a harvester to ask."""

import re
from xml.sax.saxutils import escape

from tests.web import Response

DAYS, SECONDS = "YYYY-MM-DD", "YYYY-MM-DDThh:mm:ssZ"


class Repository:
    def __init__(self, site, path="/oai", granularity=DAYS, page_size=2):
        self.site, self.granularity, self.page_size = site, granularity, page_size
        self.url = site.handle(path, self.answer)
        self.now = "2024-03-10T12:00:00Z"
        self.records, self.tokens, self.asked = {}, {}, []

    def add(self, name, set_spec="wood", **values):
        values.setdefault("identifier", self.site.url(f"/item/{name}"))
        self.records[name] = self.now, set_spec, values

    def delete(self, name):
        self.records[name] = self.now, self.records[name][1], None

    def answer(self, request):
        self.asked.append(query := request.query)
        body = self._body(dict(query))
        return Response(
            '<?xml version="1.0" encoding="UTF-8"?><OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
            f"<responseDate>{self.now}</responseDate><request>{self.url}</request>{body}</OAI-PMH>",
            content_type="text/xml",
        )

    def _body(self, query):
        verb = query.pop("verb", "")
        if verb == "Identify":
            return (
                _error("badArgument")
                if query
                else f"<Identify><granularity>{self.granularity}</granularity></Identify>"
            )
        if verb != "ListRecords":
            return _error("badVerb")
        if token := query.pop("resumptionToken", None):
            if query:
                return _error("badArgument")
            return self._page(self.tokens[token]) if token in self.tokens else _error("badResumptionToken")
        time_of_day = r"(T\d\d:\d\d:\d\dZ)?" if self.granularity == SECONDS else ""
        since, wanted = query.pop("from", "1990-01-01"), query.pop("set", None)
        if query != {"metadataPrefix": "oai_dc"} or not re.fullmatch(r"\d{4}-\d\d-\d\d" + time_of_day, since):
            return _error("badArgument")
        names = [name for name, (at, spec, _) in self.records.items() if at >= since and wanted in (None, spec)]
        return self._page(names) if names else _error("noRecordsMatch")

    def _page(self, names):
        token = ""
        if rest := names[self.page_size :]:
            self.tokens[token := f"a&b=c/+ {len(self.asked)}"] = rest
        records = "".join(map(self._record, names[: self.page_size]))
        return f"<ListRecords>{records}<resumptionToken>{escape(token)}</resumptionToken></ListRecords>"

    def _record(self, name):
        at, _, values = self.records[name]
        header = f"<identifier>oai:test:{name}</identifier><datestamp>{at[: len(self.granularity)]}</datestamp>"
        if values is None:
            return f'<record><header status="deleted">{header}</header></record>'
        elements = "".join(
            f"<dc:{element}>{escape(value)}</dc:{element}>"
            for element, given in values.items()
            for value in ([given] if isinstance(given, str) else given)
        )
        return (
            f"<record><header>{header}</header><metadata><oai_dc:dc "
            'xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/" xmlns:dc="http://purl.org/dc/elements/1.1/">'
            f"{elements}</oai_dc:dc></metadata></record>"
        )


def _error(code):
    return f'<error code="{code}">No.</error>'
