"""The [[fields]] of a topic file. Loading them takes no value from any resource."""

from django.core.exceptions import ValidationError

from catalog.models import OwnField, Topic
from catalog.models.own_field import MAX_OWN_FIELDS
from catalog.moderation import own_fields
from crawler.topic_file.table import TomlTable, TopicFileError, typed

KEYS = ("name", "slug", "kind", "choices", "public", "facet", "former_choices")


def field_table(own: OwnField) -> dict[str, object]:
    table = {"name": own.name, "slug": own.slug, "kind": own.kind, "public": own.is_public, "facet": own.is_facet}
    return table | {key: value for key in ("choices", "former_choices") if (value := getattr(own, key))}


def parse_fields(top: TomlTable) -> list[OwnField] | None:
    """None if the file says nothing of fields, as those of release 1.0 do."""
    if "fields" not in top:
        return None
    if (count := len(top.get("fields", list, []))) > MAX_OWN_FIELDS:
        raise TopicFileError(f"fields: the file has {count:,}, and a topic can have {MAX_OWN_FIELDS}.")
    fields: list[OwnField] = []
    for name, item in top.items("fields"):
        own = _field(TomlTable(item, name, KEYS))
        for key in ("name", "slug"):
            if (value := getattr(own, key)) and any(getattr(o, key).casefold() == value.casefold() for o in fields):
                raise TopicFileError(f"{name}.{key}: another field is already called “{value}”.")
        fields.append(own)
    return fields


def _field(given: TomlTable) -> OwnField:
    choices = given.texts("choices")
    own = OwnField(
        name=" ".join(given.required("name").split()),
        slug=given.get("slug", str, "").lower(),
        kind=given.get("kind", str, "choice" if choices else "text").strip().lower(),
        is_public=given.get("public", bool, False),
        is_facet=given.get("facet", bool, False),
    )
    if own.kind not in OwnField.Kind.values:
        raise TopicFileError(f"{given.name('kind')}: this must be text, choice, choices or tags, not “{own.kind}”.")
    if own.has_choices != bool(choices):
        raise TopicFileError(f"{given.name('choices')}: the kinds choice and choices need these, and no other has any.")
    for old, new in given.get("former_choices", dict, {}).items():
        if typed(new, str, given.name("former_choices")) in choices or not own.has_choices:
            own.former_choices[old] = new
    try:
        own_fields.check_not_built_in(own.name)
        own.choices = own_fields.distinct_choices(choices)
        own.clean_fields(exclude=["topic"])
    except ValidationError as error:
        raise TopicFileError(f"{given.path}: {error.messages[0]}") from None
    return own


def replace_fields(topic: Topic, fields: list[OwnField]) -> list[str]:
    """A field is known by its slug, if the file gives one, and otherwise by its name. Call this in no transaction."""
    unmatched = {own.slug: own for own in topic.own_fields.all()}
    notes = []
    # Those that name a stored slug choose first, and those with no slug last, lest one be made that another names.
    for own in sorted(fields, key=lambda own: (own.slug not in unmatched, not own.slug)):
        namesakes = (old.slug for old in unmatched.values() if old.name.casefold() == own.name.casefold())
        own.topic = topic
        if old := unmatched.pop(own.slug, None) or unmatched.pop(next(namesakes, ""), None):
            notes += _replace(old, own)
        else:
            own_fields.save_field(own)
    kept = []
    for old in unmatched.values():
        if old.holders().exists():
            notes.append(f"The field “{old}” is not in the file, but was kept: resources have values in it.")
            kept.append(old)
        else:
            own_fields.remove_field(old)
    own_fields.put_in_order([*fields, *kept])
    return notes


def _replace(old: OwnField, own: OwnField) -> list[str]:
    own.pk, own.slug = old.pk, old.slug
    usage, notes = own_fields.FieldUsage.of(old), []
    used = list(usage.by_value())
    renamed = {value: own.renamed(value) for value in used if value in own.former_choices and value not in own.choices}
    own.former_choices = old.former_choices | own.former_choices
    if own.has_choices:
        listed = len(own.choices)
        try:
            own.choices = own_fields.distinct_choices([*own.choices, *usage.values_after(renamed)])
            fits = not usage.losses(own.kind, renamed)
        except ValidationError:
            fits = False
        if not fits:
            own.kind, own.choices, own.former_choices, renamed = old.kind, old.choices, old.former_choices, {}
            notes.append(f"The field “{own}” keeps its kind and choices: resources have values that would not fit.")
        elif unlisted := own.choices[listed:]:
            notes.append(
                f"Choices of “{own}” that are not in the file, but were kept as in use: {'; '.join(unlisted)}."
            )
        renamed |= own_fields.respellings(used, own.choices)
    if own.is_public != old.is_public:
        notes.append(f"The field “{own}” is now {'public' if own.is_public else 'private'}.")
    own_fields.save_field(own, renamed)
    if renamed:
        own_fields.rewrite(own, renamed)
    return notes
