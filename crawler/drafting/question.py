"""What the model is told and asked. Each part has a limit, so that the whole fits a context of 8,000 tokens."""

import json
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any, Self

from canon.publications import PublicationType
from catalog.models import Resource, Topic
from crawler.reading.candidates import RECORD_FIELDS
from crawler.reading.text import one_line, shortened

OPENING_BYTES = 8000  # of UTF-8, which follows the count of tokens across scripts better than characters do
END_BYTES = 2000
MAX_GUESSES = 4  # for one field
MAX_GUESS_CHARS = 300
MAX_DESCRIPTION_CHARS = 400
MAX_CATEGORIES = 100
DESCRIPTIONS_CHARS = 2000  # for all the categories together

_INSTRUCTIONS = Template((Path(__file__).parent / "data" / "instructions.txt").read_text(encoding="utf-8"))


@dataclass(frozen=True, slots=True)
class Brief:
    """What is the same for all of a topic's finds."""

    instructions: str
    categories: tuple[str, ...]
    criteria: str

    @classmethod
    def of(cls, topic: Topic) -> Self:
        categories = list(topic.categories.all()[:MAX_CATEGORIES])
        room = min(MAX_DESCRIPTION_CHARS, DESCRIPTIONS_CHARS // max(len(categories), 1))
        lines = (
            f"{json.dumps(each.name, ensure_ascii=False)} "
            + shortened(one_line(each.description or ", ".join(each.keywords)), room)
            for each in categories
        )
        instructions = _INSTRUCTIONS.substitute(
            types=", ".join(f'"{kind}"' for kind in PublicationType),
            topic=topic.name,
            description=shortened(one_line(topic.description), MAX_DESCRIPTION_CHARS),
            categories="\n".join(lines) or "There are none.",
            criteria=topic.criteria.strip() or "There are none.",
        )
        return cls(instructions, tuple(each.name for each in categories), topic.criteria.strip())

    @property
    def schema(self) -> dict[str, Any]:
        """It keeps to what OpenAI's strict mode allows. The reason comes first, so that the verdict follows from it."""
        text, names = _or_null({"type": "string"}), {"type": "array", "items": {"type": "string"}}
        properties = {
            "title": text,
            "authors": names,
            "corporate_authors": names,
            "year": _or_null({"type": "integer"}),
            "publisher": text,
            "doi": text,
            "language": text,
            "type": {"type": "string", "enum": list(PublicationType)},
            "synopsis": text,
            "category": _or_null({"type": "string", "enum": list(self.categories)}) if self.categories else text,
            "reason": text,
            "meets_criteria": _or_null({"type": "boolean"}),
        }
        return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def question(resource: Resource, text: str) -> str:
    guessed = (
        f"{name}: {' | '.join(shortened(value, MAX_GUESS_CHARS) for value in values)}"
        for name, values in guesses(resource).items()
        if values
    )
    about = [f"address: {resource.url[:MAX_GUESS_CHARS]}"] if resource.url else []
    about += [f"format: {resource.format}", *guessed]
    parts = {"guesses": "\n".join(about), **_excerpts(text)}
    # Without "<", a page can neither close our tags nor write a chat template's own, such as <|im_start|>.
    tagged = "\n".join(f"<{tag}>\n{part.replace('<', '‹')}\n</{tag}>" for tag, part in parts.items())
    return f"<work>\n{tagged}\n</work>\nDescribe this work, as one JSON object."


def guesses(resource: Resource) -> dict[str, list[str]]:
    """What the crawler read for each field, the likeliest first. Much of it is from outside the main text."""
    found = {name: [getattr(resource, name), *resource.runners_up.get(name, ())] for name in (*RECORD_FIELDS, "doi")}
    return {
        name: [value if isinstance(value, str) else "; ".join(value) for value in values[:MAX_GUESSES] if value]
        for name, values in found.items()
    }


def _excerpts(text: str) -> dict[str, str]:
    whole = text.encode(errors="ignore")
    if len(whole) <= OPENING_BYTES + END_BYTES:
        return {"text": text}
    return {"opening": whole[:OPENING_BYTES].decode(errors="ignore"), "end": whole[-END_BYTES:].decode(errors="ignore")}


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [schema, {"type": "null"}]}
