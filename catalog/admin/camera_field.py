"""The field in which the camera editor sends a person's changes, as JSON."""

import re
from dataclasses import asdict
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from canon.cameras import LOGIN, MAX_CAMERAS, STREAM_SCHEME, CameraKind, without_cache_buster
from canon.urls import MAX_URL_CHARS, BadUrl, typed_address
from catalog.camera_edits import CameraEntry, entries
from catalog.models.camera import MAX_LABEL_CHARS

MAX_EDITS = 2 * MAX_CAMERAS
MAX_JSON_CHARS = 500_000
DAMAGED = "The changes to the cameras could not be read. Reload the page, and make them again."

_YOUTUBE_PAGE = re.compile(r"https?://(?:(?:www\.|m\.)?youtube\.com/(?:watch\?(?:.*&)?v=|live/)|youtu\.be/)([\w-]{11})")
_KINDS = {
    CameraKind.STREAM: re.compile(r"^(?!http)|\.(asx|ram|wvx)\b"),
    CameraKind.HLS: re.compile(r"\.m3u8\b"),
    CameraKind.MJPEG: re.compile(r"mjpe?g|action=stream"),
    CameraKind.IMAGE: re.compile(r"\.(jpe?g|png|gif|webp)\b"),
    CameraKind.PLAYER: re.compile(r"embed|player|webtv|\.html?\b"),
}


class CameraEditsField(forms.JSONField):
    widget = forms.HiddenInput

    def __init__(self) -> None:
        super().__init__(required=False, label="Cameras")

    def to_python(self, value: Any) -> Any:
        if isinstance(value, str) and len(value) > MAX_JSON_CHARS:
            raise ValidationError(DAMAGED)
        try:
            edits = super().to_python(value) or []
        except (ValidationError, RecursionError):
            raise ValidationError(DAMAGED) from None
        if not (isinstance(edits, list) and all(map(_is_edit, edits))):
            raise ValidationError(DAMAGED)
        return edits

    def bound_data(self, data: Any, initial: Any) -> Any:
        """What was typed comes back with its error, to be put right."""
        try:
            return self.to_python(data)
        except ValidationError:
            return initial

    def clean(self, value: Any) -> list[dict[str, Any]]:
        edits = self.to_python(value)
        if len(edits) > MAX_EDITS or sum(edit["was"] is None for edit in edits) > MAX_CAMERAS:
            raise ValidationError(f"A resource may have up to {MAX_CAMERAS} cameras.")
        edits = [{"was": edit["was"], "now": _checked(edit["now"], edit["was"])} for edit in edits]
        series = [entry.series for entry in entries(edits, "now")]
        if len(set(series)) < len(series):
            raise ValidationError("Two cameras have the same address. Remove one of them.")
        return [edit for edit in edits if edit["was"] != edit["now"]]


def _is_edit(edit: object) -> bool:
    if not (isinstance(edit, dict) and edit.keys() == {"was", "now"}):
        return False
    was = edit["was"]
    if not all(side is None or _is_entry(side) for side in edit.values()):
        return False
    # An undo stores this side as a camera again.
    return not was or (
        was["kind"] in tuple(CameraKind) and len(was["label"]) <= MAX_LABEL_CHARS and _is_address(was["url"])
    )


def _is_entry(entry: object) -> bool:
    if not (isinstance(entry, dict) and entry.keys() == {"url", "kind", "label"}):
        return False
    return all(isinstance(text, str) and not re.search("[\0\ud800-\udfff]", text) for text in entry.values())


def _is_address(url: str) -> bool:
    return len(url) <= MAX_URL_CHARS and bool(url.startswith(("http://", "https://")) or STREAM_SCHEME.match(url))


def _checked(typed: dict[str, str] | None, was: dict[str, str] | None) -> dict[str, str] | None:
    if typed is None:
        return None
    url, label = typed["url"].strip(), " ".join(typed["label"].split())
    if len(label) > MAX_LABEL_CHARS:
        raise ValidationError(f"A camera's name may have up to {MAX_LABEL_CHARS} characters.")
    if not (was and url == was["url"]):
        url = _address(url)
    kind = typed["kind"] or next((kind for kind, sign in _KINDS.items() if sign.search(url.lower())), CameraKind.IMAGE)
    if kind not in tuple(CameraKind):
        raise ValidationError(DAMAGED)
    if STREAM_SCHEME.match(url):
        kind = CameraKind.STREAM
    return asdict(CameraEntry(without_cache_buster(url) if kind == CameraKind.IMAGE else url, str(kind), label))


def _address(typed: str) -> str:
    if not typed:
        raise ValidationError("Give each camera an address, or remove it.")
    if LOGIN.search(typed):
        raise ValidationError("A camera's address is public, so it may not hold a user name or password.")
    if STREAM_SCHEME.match(typed) and _is_address(typed) and re.fullmatch(r"\w+://\S+", typed):
        return typed
    try:
        url = typed_address(typed)
    except BadUrl as error:
        raise ValidationError(str(error)) from None
    video = _YOUTUBE_PAGE.match(url)
    return f"https://www.youtube.com/embed/{video[1]}" if video else url
