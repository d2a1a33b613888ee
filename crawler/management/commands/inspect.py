import json
import re
import textwrap
from argparse import ArgumentParser
from itertools import zip_longest
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog.management import base
from catalog.record import Record
from crawler.drafting.answers import configured_model
from crawler.reading.text import one_line
from crawler.services.inspection import Inspector
from crawler.services.inspection_drafts import InspectionDrafter

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+://|www\.", re.IGNORECASE)


class Command(base.Command):
    help = "Read and judge files or addresses as the crawler would, and store no result."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("inputs", metavar="FILE_OR_URL", nargs="+")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print a line of JSON for each input")
        parser.add_argument("--no-draft", action="store_true", help="do not ask the language model of KB_LLM_URL")

    def handle(self, slug: str, inputs: list[str], as_json: bool, no_draft: bool = False, **_: Any) -> None:
        errors = []
        topic = self.topic(slug)
        model = configured_model() if topic.traits.is_bibliographic and not no_draft else None
        drafter = InspectionDrafter(model, topic) if model else None
        with Inspector(topic) as inspector:
            for given in inputs:
                is_address = _ADDRESS.match(given) and ("://" in given or not Path(given).exists())
                inspection = inspector.address(given) if is_address else inspector.file(Path(given))
                record = drafter.record(inspection) if drafter else inspection.as_record()
                record["url"] = record["url"] or (given if is_address else Path(given).absolute().as_uri())
                self.stdout.write(json.dumps(record) if as_json else _described(given, record))
                if (draft := record.get("draft")) and draft["error"]:
                    self.stderr.write(one_line(f"{given} has no draft. {draft['error']}"))
                errors += [inspection.error] if inspection.error else []
        if errors:
            raise CommandError(f"{len(errors)} of {len(inputs)} could not be read. {one_line(errors[0])}")


def _described(given: str, record: Record) -> str:
    """Each value goes through `one_line`, so that no page or server can send commands to the terminal."""
    if record["error"]:
        return f"{given}\n  Error       {one_line(record['error'])}\n"
    draft = record.get("draft")
    record = record | (draft["replaced"] if draft else {})
    verdict = "Would be queued" if record["relevant"] else "Would not be queued"
    rows = {
        "Verdict": f"{verdict} (score {record['score']:.2f}). {record['reason']}",
        **{name.capitalize(): record[name] for name in ("title", "published", "publisher", "type", "language")},
        "DOI": record["doi"],
        "Authors": "; ".join(record["authors"]),
        "Part of": record["part_of"] and " ".join(filter(None, record["part_of"].values())),
        "Doubtful": ", ".join(record["doubtful"]),
        "Categories": ", ".join(record["categories"]),
        "Keywords": ", ".join(f"{found['keyword']} ({found['count']})" for found in record["keywords"]),
        "Signals": [f"{each['points']:+} {each['name']}: {each['evidence']}" for each in record["signals"]],
        "Place": record["place"] and f"{record['place']['name']} (from {record['place']['source']})",
        "Synopsis": record["synopsis"],
        "Links": len(record["links"]),
        "Draft": draft and not draft["error"] and _draft_lines(draft),
    }
    lines = (
        textwrap.fill(one_line(str(line)), 100, initial_indent=f"  {label:12}", subsequent_indent=" " * 14)
        for name, value in rows.items()
        if value
        for label, line in zip_longest([name], value if isinstance(value, list) else [value], fillvalue="")
    )
    return "\n".join([given, *lines]) + "\n"


def _draft_lines(draft: Record) -> list[str]:
    lines = [f"Suggested by the language model {draft['model'] or 'of KB_LLM_URL'}, which may be wrong:"]
    for name, value in draft["values"].items():
        if name != "corporate_authors":
            lines.append(f"{name}: {('; '.join(value) if isinstance(value, list) else value) or 'none'}")
    if draft["reason"] or draft["meets_criteria"] is not None:
        verdict = {True: "yes", False: "no", None: "cannot tell"}[draft["meets_criteria"]]
        lines.append(f"meets the criteria: {verdict}. {draft['reason']}")
    if draft["dropped"]:
        lines.append(f"dropped, as not in the document: {', '.join(draft['dropped'])}")
    return lines
