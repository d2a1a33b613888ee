"""Replies as JSON. The standard library's encoder is slow enough to show in a search's time."""

from collections.abc import Mapping
from typing import Any

import orjson
from rest_framework.renderers import JSONRenderer


class JsonRenderer(JSONRenderer):
    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Mapping[str, Any] | None = None
    ) -> bytes:
        if data is None or self.get_indent(accepted_media_type or "", renderer_context or {}):
            return super().render(data, accepted_media_type, renderer_context)
        reply = orjson.dumps(data, self.encoder_class().default, orjson.OPT_UTC_Z | orjson.OPT_NON_STR_KEYS)
        return reply.replace("\u2028".encode(), rb"\u2028").replace("\u2029".encode(), rb"\u2029")  # they end a line
