"""Interactive documentation, drawn from the OpenAPI schema. Swagger UI falls short of WCAG AA, so it is not used."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from catalog.models import Topic

Schema = dict[str, Any]
EXAMPLE_BODIES = {
    "edit_resource": {"title": "A better title"},
    "decide": {"action": "approve"},
    "add_seeds": {"urls": ["https://example.org/"]},
    "start_or_pause_crawl": {"running": True},
}


@dataclass(frozen=True, slots=True)
class Operation:
    name: str
    tag: str
    method: str
    path: str
    description: str
    parameters: list[Schema]
    fields: dict[str, Schema]  # of the request's body
    example: str
    reply: dict[str, Schema]


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    slug = Topic.objects.values_list("slug", flat=True).first() or ""
    return render(request, "site/api_docs.html", {"operations": _operations(), "slug": slug})


@cache
def _operations() -> list[Operation]:
    from drf_spectacular.generators import SchemaGenerator

    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    tags = [tag["name"] for tag in schema["tags"]]
    return sorted(_described(schema), key=lambda operation: tags.index(operation.tag))


def _described(schema: Schema) -> Iterator[Operation]:
    def fields(message: Schema) -> dict[str, Schema]:
        body = message.get("content", {}).get("application/json", {}).get("schema", {})
        name = body.get("items", body).get("$ref", "").rpartition("/")[2]
        return dict(schema["components"]["schemas"].get(name, {}).get("properties", {}))

    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            name, parameters = operation["operationId"], operation.get("parameters", [])
            yield Operation(
                name=name,
                tag=operation["tags"][0],
                method=method.upper(),
                path=path,
                description=operation["description"].replace("`", ""),
                parameters=sorted(
                    parameters, key=lambda each: (each["in"] != "path", each["name"] not in ("slug", "q"))
                ),
                fields=fields(operation.get("requestBody", {})),
                example=json.dumps(EXAMPLE_BODIES.get(name, {}), indent=2),
                reply=fields(operation["responses"]["200"]),
            )
