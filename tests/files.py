"""Makes small files in every format that is read.

pdf([Text("Drying Ash", size=24, bold=True), Text(PROSE)])
office("docx", ["Drying Ash", PROSE], title="From the properties", author="Ann Example")
"""

import struct
import textwrap
from dataclasses import dataclass
from html import escape
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

OFFICE_FORMATS = ("doc", "docx", "ppt", "pptx", "xls", "xlsx", "odt", "ods", "odp", "rtf", "epub")
PROSE = (
    "Towns fell thousands of trees each year, and most of the wood is chipped. A portable sawmill can turn the best "
    "logs into boards that local makers will pay for. The boards must then be dried slowly, or they split and twist. "
    "We followed forty logs from the street to the workshop and recorded what was lost at each step."
)
A4 = (595, 842)
SLIDE = (720, 405)


@dataclass(frozen=True)
class Text:
    """A paragraph of a PDF. Unless `top` is given, it stands under the one before. `^1^` is a superscript."""

    text: str
    size: float = 10
    bold: bool = False
    left: float = 60
    top: float | None = None
    width: float = 480
    link: str = ""


def pdf(*pages, size=A4, locked=False, **properties):
    """Each page is a list of Text. Properties are named as in a PDF: Title, Author, CreationDate."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica{}/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{6 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 {size[0]} {size[1]}]>>",
        font.format(""),
        font.format("-Bold"),
        "<<{}>>".format("".join(f"/{name}{_string(value)}" for name, value in properties.items())),
    ]
    for page in pages:
        stream, links = _typeset(page, size[1])
        resources = "/Resources<</Font<</F0 3 0 R/F1 4 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Annots[{links}]/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body, places = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]" if locked else ""
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R/Info 5 0 R{lock}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{places}{trailer}".encode("cp1252")


def long_pdf(pages):
    """A report with a running head and about 550 words on each page."""
    title = [Text("Sawing and Drying Street Trees", 20, bold=True), Text("Ann Example and Ben Sample", 12)]
    text = [[Text(f"Street trees {number + 1}", 8, top=30), *[Text(PROSE)] * 9] for number in range(pages)]
    return pdf([*title, *text[0][1:]], *text[1:])


def _typeset(page, height):
    drawn, links, top = [], "", 60
    for item in page:
        top = top + 1.2 * item.size if item.top is None else item.top
        for printed in item.text.split("\n"):
            for line in textwrap.wrap(printed, int(item.width / item.size / 0.5)):
                pieces = (
                    f"/F{item.bold:d} {item.size * (0.6 if place % 2 else 1):g} Tf {0.4 * item.size * (place % 2):g}"
                    f" Ts {_string(piece)} Tj"
                    for place, piece in enumerate(line.split("^"))
                )
                drawn.append(f"BT {item.left:g} {height - top:g} Td {' '.join(pieces)} ET")
                if item.link:
                    box = f"{item.left} {height - top - 3} {item.left + item.width} {height - top + item.size}"
                    links += f"<</Subtype/Link/Rect[{box}]/A<</S/URI/URI{_string(item.link)}>>>>"
                top += 1.2 * item.size
    return "\n".join(drawn), links


def _string(text):
    return "(" + text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)") + ")"


def office(format_name, lines, title="", author="", link=""):
    """A file whose first line is its heading, its slide's title or its top cell. Not every format takes a `link`."""
    return _MAKERS[format_name](list(lines), title, author, link)


def zipped(parts):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


_OOXML = "http://schemas.openxmlformats.org"
_RELATION = f"{_OOXML}/officeDocument/2006/relationships"


def _dublin_core(title, author):
    namespace = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
    return f"<dc:title {namespace}>{escape(title)}</dc:title><dc:creator {namespace}>{escape(author)}</dc:creator>"


def _relations(**targets):
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{_RELATION}/{kind}" Target="{escape(target)}"'
        + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_OOXML}/package/2006/relationships">{listed}</Relationships>'


def _open_xml(main, kind, parts, title, author, **related):
    media_type = f"application/vnd.openxmlformats-officedocument.{kind}.main+xml"
    override = f'<Override PartName="/{main}" ContentType="{media_type}"/>'
    package = {
        "[Content_Types].xml": f'<Types xmlns="{_OOXML}/package/2006/content-types">{override}</Types>',
        "_rels/.rels": _relations(officeDocument=main),
        main.replace("/", "/_rels/") + ".rels": _relations(**related),
        "docProps/core.xml": f"<coreProperties>{_dublin_core(title, author)}</coreProperties>",
    }
    return zipped(package | parts)


def _docx(lines, title, author, link):
    runs = [f"<r><t>{escape(line)}</t></r>" for line in lines]
    runs[0] = f'<pPr><outlineLvl xmlns:w="{_OOXML}/wordprocessingml/2006/main" w:val="0"/></pPr>{runs[0]}'
    runs += ['<hyperlink r:id="hyperlink"><r><t>Further reading</t></r></hyperlink>'] if link else []
    body = "".join(f"<p>{run}</p>" for run in runs)
    xml = f'<document xmlns="{_OOXML}/wordprocessingml/2006/main" xmlns:r="{_RELATION}"><body>{body}</body></document>'
    main = "word/document.xml"
    return _open_xml(main, "wordprocessingml.document", {main: xml}, title, author, hyperlink=link)


def _pptx(lines, title, author, link):
    names = f'xmlns="{_OOXML}/presentationml/2006/main" xmlns:a="{_OOXML}/drawingml/2006/main" xmlns:r="{_RELATION}"'
    shapes = "".join(
        f'<sp><nvSpPr><nvPr><ph type="{"body" if number else "title"}"/></nvPr></nvSpPr>'
        f"<txBody><a:p><a:r><a:t>{escape(line)}</a:t></a:r></a:p></txBody></sp>"
        for number, line in enumerate(lines)
    )
    main = "ppt/presentation.xml"
    parts = {
        main: f'<presentation {names}><sldIdLst><sldId id="256" r:id="slide"/></sldIdLst></presentation>',
        "ppt/slides/slide1.xml": f"<sld {names}><cSld><spTree>{shapes}</spTree></cSld></sld>",
    }
    return _open_xml(main, "presentationml.presentation", parts, title, author, slide="slides/slide1.xml")


def _xlsx(lines, title, author, link):
    names = f'xmlns="{_OOXML}/spreadsheetml/2006/main" xmlns:r="{_RELATION}"'
    rows = "".join(
        f'<row r="{number}"><c r="A{number}" t="inlineStr"><is><t>{escape(line)}</t></is></c></row>'
        for number, line in enumerate(lines, 1)
    )
    main = "xl/workbook.xml"
    parts = {
        main: f'<workbook {names}><sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": f"<worksheet {names}><sheetData>{rows}</sheetData></worksheet>",
    }
    return _open_xml(main, "spreadsheetml.sheet", parts, title, author, worksheet="worksheets/sheet1.xml")


def _open_document(kind, body, title, author):
    spaces = {name: name for name in ("office", "text", "table")} | {"draw": "drawing"}
    names = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in spaces.items())
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:document-content {names}>{content}</office:document-content>",
            "meta.xml": f"<office:document-meta {names}>{_dublin_core(title, author)}</office:document-meta>",
        }
    )


def _each(template, lines):
    return "".join(template.format(escape(line)) for line in lines)


def _odt(lines, title, author, link):
    body = _each('<text:h text:outline-level="1">{}</text:h>', lines[:1]) + _each("<text:p>{}</text:p>", lines[1:])
    anchor = '<text:a xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="{}">Further reading</text:a>'
    return _open_document("text", body + _each(f"<text:p>{anchor}</text:p>", filter(None, [link])), title, author)


def _ods(lines, title, author, link):
    rows = _each("<table:table-row><table:table-cell><text:p>{}</text:p></table:table-cell></table:table-row>", lines)
    return _open_document("spreadsheet", f'<table:table table:name="Sheet1">{rows}</table:table>', title, author)


def _odp(lines, title, author, link):
    frames = _each("<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>", lines)
    return _open_document("presentation", f"<draw:page>{frames}</draw:page>", title, author)


def _epub(lines, title, author, link):
    body = _each("<h1>{}</h1>", lines[:1]) + _each("<p>{}</p>", lines[1:])
    body += _each('<p><a href="{}">Further reading</a></p>', filter(None, [link]))
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
            '<rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>',
            "book.opf": f'<package xmlns="http://www.idpf.org/2007/opf"><metadata>{_dublin_core(title, author)}'
            '</metadata><manifest><item id="one" href="one.xhtml" media-type="application/xhtml+xml"/></manifest>'
            '<spine><itemref idref="one"/></spine></package>',
            "one.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>',
        }
    )


def _rtf(lines, title, author, link):
    lines += [rf'{{\field{{\*\fldinst HYPERLINK "{link}"}}{{\fldrslt Further reading}}}}'] if link else []
    body = "".join(line + "\\par\n" for line in lines)
    rtf = rf"{{\rtf1\ansi\ansicpg1252{{\info{{\title {title}}}{{\author {author}}}}}{body}}}"
    return "".join(letter if letter.isascii() else rf"\u{ord(letter)}?" for letter in rtf).encode()


def _compound_file(streams, title, author):
    """The container of the old Office formats. Every stream is padded, since short ones are stored another way."""
    streams = {**streams, "\x05SummaryInformation": _summary(title, author)}
    end, nothing = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, sibling, child, start, size):
        encoded = name.encode("utf-16-le")
        return struct.pack("<64sHBB3I36xIQ", encoded, len(encoded) + 2, kind, 1, nothing, sibling, child, start, size)

    chain, directory, data = [0xFFFFFFFD, end], entry("Root Entry", 5, nothing, 1, end, 0), b""
    for number, name in enumerate(sorted(streams, key=lambda name: (len(name), name.upper())), 1):
        sectors = max(8, len(streams[name]) // 512 + 1)
        directory += entry(
            name, 2, number + 1 if number < len(streams) else nothing, nothing, len(chain), sectors * 512
        )
        chain += [*range(len(chain) + 1, len(chain) + sectors), end]
        data += streams[name].ljust(sectors * 512, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1")
    header += struct.pack("<16x5H10x9I", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, end, 0, end, 0, 0)
    table = struct.pack(f"<{len(chain)}I", *chain)
    return header.ljust(512, b"\xff") + table.ljust(512, b"\xff") + directory.ljust(512, b"\0") + data


def _summary(title, author):
    texts = [text.encode("cp1252").ljust(len(text) // 4 * 4 + 4, b"\0") for text in (title, author)]
    values = [struct.pack("<II", 2, 1252), *(struct.pack("<II", 30, len(text)) + text for text in texts)]
    index, place = b"", 32
    for key, value in zip((1, 2, 4), values, strict=True):
        index += struct.pack("<II", key, place)
        place += len(value)
    head = struct.pack("<H22xI16sI", 0xFFFE, 1, bytes.fromhex("e0859ff2f94f6810ab9108002b27b3d9"), 48)
    return head + struct.pack("<II", place, 3) + index + b"".join(values)


def _doc(lines, title, author, link):
    text = "".join(line + "\r" for line in lines)
    pieces = struct.pack("<BIIIHIH", 2, 16, 0, len(text), 0, 1024, 0)
    header = bytearray(1024)
    struct.pack_into("<HH", header, 0, 0xA5EC, 193)
    for place, value in {0x20: 14, 0x3E: 22, 0x4C: len(text), 0x98: 93, 0x1A6: len(pieces)}.items():
        struct.pack_into("<H", header, place, value)
    return _compound_file({"WordDocument": bytes(header) + text.encode("utf-16-le"), "0Table": pieces}, title, author)


def _xls(lines, title, author, link):
    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def opening(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def book(sheet_place):
        return opening(5) + record(0x85, struct.pack("<IHBB", sheet_place, 0, 6, 0) + b"Sheet1") + record(10)

    cells = b"".join(
        record(0x204, struct.pack("<4HB", row, 0, 0, len(line), 1) + line.encode("utf-16-le"))
        for row, line in enumerate(lines)
    )
    return _compound_file({"Workbook": book(len(book(0))) + opening(16) + cells + record(10)}, title, author)


def _ppt(lines, title, author, link):
    def record(kind, data, version=0):
        return struct.pack("<HHI", version, kind, len(data)) + data

    texts = b"".join(
        record(3999, struct.pack("<I", min(number, 1))) + record(4000, line.encode("utf-16-le"))
        for number, line in enumerate(lines)
    )
    slides = record(4080, record(1011, struct.pack("<5I", 2, 0, len(lines), 256, 0)) + texts, 15)
    return _compound_file({"PowerPoint Document": record(1000, slides, 15)}, title, author)


_MAKERS = dict(zip(OFFICE_FORMATS, (_doc, _docx, _ppt, _pptx, _xls, _xlsx, _odt, _ods, _odp, _rtf, _epub), strict=True))
