"""Files as people bring them, and what is read from them."""

from html import escape
from io import BytesIO
from pathlib import Path

from catalog.exchange.exporting import full_records
from catalog.exchange.files import read_records
from catalog.exchange.formats import FORMATS
from catalog.exchange.importing import import_records
from catalog.exchange.validate import entry_of
from tests.files import zipped

SAMPLES = Path(__file__).parent / "samples"


def file_of(content):
    return BytesIO(content.encode() if isinstance(content, str) else content)


def entries(content, name="file.txt"):
    """Of a file with no bad row."""
    return [entry_of(row.values, "pending") for row in read_records(file_of(content), name)]


def load(topic, content, name="file.txt", status="pending"):
    return import_records(topic, read_records(file_of(content), name, list(topic.own_fields.all())), status)


def exported(topic, format_name="jsonl", status="approved"):
    return "".join(FORMATS[format_name].write(full_records(topic, status)))


def xlsx(**sheets):
    """Each sheet is a list of rows."""
    schemas = "http://schemas.openxmlformats.org"
    relations = f"{schemas}/officeDocument/2006/relationships"

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def row(number, values):
        cells = (cell(f"{chr(65 + column)}{number}", value) for column, value in enumerate(values))
        return f'<row r="{number}">{"".join(cells)}</row>'

    def related(kind, targets):
        links = (f'<Relationship Id="{key}" Type="{relations}/{kind}" Target="{to}"/>' for key, to in targets.items())
        return f'<Relationships xmlns="{schemas}/package/2006/relationships">{"".join(links)}</Relationships>'

    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    parts = {
        "_rels/.rels": related("officeDocument", {"book": "xl/workbook.xml"}),
        "xl/workbook.xml": f'<workbook xmlns:r="{relations}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": related("worksheet", {name: f"worksheets/{name}.xml" for name in sheets}),
    }
    for name, rows in sheets.items():
        data = "".join(row(number, values) for number, values in enumerate(rows, start=1))
        parts[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    return zipped(parts)
