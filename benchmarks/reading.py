"""How well and how fast documents are read.

python -m benchmarks.reading FOLDER [--misses]

FOLDER holds `documents`, `papers` and `web-articles`, each with its `gold.jsonl`.
"""

import argparse
import gzip
import json
import time
from difflib import SequenceMatcher
from pathlib import Path

import psutil

from crawler.reading.document import Document, Source, Unreadable
from crawler.reading.reader import Reader
from tests.files import long_pdf

TIMED_RUNS = 5


def read(reader, source):
    try:
        return reader.study(source, reader.skim(source))
    except Unreadable as error:
        return Document(source.url, "", "", "", notes=(str(error),))


def rows_of(folder, reader):
    """Each answer with our reading. A paper's file name is its DOI, so no name is passed on."""
    for row in map(json.loads, (folder / "gold.jsonl").read_text(encoding="utf-8").splitlines()):
        body = (folder / row["file"]).read_bytes()
        body = gzip.decompress(body) if row["file"].endswith(".gz") else body
        yield row, read(reader, Source(body, url=row.get("url") or ""))


def reduced(text):
    return "".join(filter(str.isalnum, text.lower()))


def words(text):
    return list(filter(None, map(reduced, text.split())))


def is_alike(found, answer, least):
    return SequenceMatcher(None, found, answer, autojunk=False).ratio() >= least


def family_names(names):
    return {reduced(name.split()[-1]) for name in names}


def check_title(row, document):
    return "title", is_alike(reduced(document.title), reduced(row["title"]), 0.9), document.title, row["title"]


def check_document(row, document):
    holds = " ".join(row["phrase"].split()) in " ".join(document.text.split())
    yield "harder files" if row["harder"] else "files", holds, document.notes or document.text[:80], row["phrase"]


def check_paper(row, document):
    yield check_title(row, document)
    yield "authors", family_names(document.authors) == family_names(row["authors"]), document.authors, row["authors"]
    is_right = is_alike(words(document.abstract), words(row["abstract"]), 0.8)
    yield "abstract", is_right, document.abstract, row["abstract"]


def check_article(row, document):
    yield check_title(row, document)
    listed = row["author"] if isinstance(row["author"], list) else row["author"].split(";")
    is_right = reduced(listed[0]) in reduced("".join(document.authors))
    yield "first author", is_right, document.authors, row["author"]
    yield "date", document.published == row["date"], document.published, row["date"]
    text = " ".join(document.text.split())
    yield from (("snippets kept", snippet in text, "", snippet) for snippet in row["with"])
    yield from (("snippets left out", snippet not in text, snippet, "") for snippet in row["without"])
    yield "taken as a resource", not document.not_a_resource, document.not_a_resource, ""


def measure(folder, check, reader, *, show_misses):
    results = {}
    for row, document in rows_of(folder, reader):
        for field, is_right, found, answer in check(row, document):
            results.setdefault(field, []).append(is_right)
            if show_misses and not is_right:
                print(f"  {row['file']} {field}: {found!r}, not {answer!r}")
    for field, marks in results.items():
        print(f"{folder.name:13} {field:20} {sum(marks):3} of {len(marks):3}  {sum(marks) / len(marks):.2f}")
    return {field: sum(marks) / len(marks) for field, marks in results.items()}


def cpu_seconds():
    """Ours and our child's, which does the parsing."""
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def time_pdf(pages, reader):
    source = Source(long_pdf(pages))
    document = reader.study(source, reader.skim(source))
    start = cpu_seconds()
    for _ in range(TIMED_RUNS):
        read(reader, source)
    seconds = (cpu_seconds() - start) / TIMED_RUNS
    print(f"A PDF of {document.pages} pages and {len(document.text.split()):,} words: {seconds:.3f} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each wrong reading beside its answer")
    options = parser.parse_args()
    with Reader() as reader:
        for name, check in (("documents", check_document), ("papers", check_paper), ("web-articles", check_article)):
            measure(options.folder / name, check, reader, show_misses=options.misses)
        for pages in (30, 300):
            time_pdf(pages, reader)


if __name__ == "__main__":
    main()
