"""Filling a collection: adding resources, ordering them and writing notes."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize

from catalog.editorial import markdown
from catalog.editorial.collections import add_resources, held_ids, move_items
from catalog.models import Collection, CollectionItem, Resource, Topic
from catalog.models.editorial import MAX_NOTE_CHARS, MAX_TITLE_CHARS
from catalog.moderation.keepers import keeper_ids
from catalog.search.request import read_search
from crawler.views.base import address, ids_in, show, ticked, topic_page
from crawler.views.editorial import CollectionForm, MarkdownField

OFFERED_RESULTS = 10


class ItemForm(forms.Form):
    """It remembers what it showed, so that saving keeps another curator's changes to the other items."""

    position = forms.IntegerField(min_value=1, max_value=9999, required=False, show_hidden_initial=True)
    note = MarkdownField(max_length=MAX_NOTE_CHARS, required=False, show_hidden_initial=True)

    def __init__(self, request: HttpRequest, item: CollectionItem, position: int, resource: Resource) -> None:
        prefix, initial = f"item{item.pk}", {"position": position, "note": item.note}
        super().__init__(request.POST if f"{prefix}-note" in request.POST else None, prefix=prefix, initial=initial)
        self.item, self.resource = item, resource
        self.fields["position"].widget.attrs["aria-label"] = f"Position of {resource}"
        self.fields["note"].widget.attrs |= {"aria-label": f"Note on {resource}", "rows": 2, "placeholder": "A note"}


class CollectForm(forms.Form):
    collection = forms.ModelChoiceField(Collection.objects.none(), required=False, empty_label="A new collection")
    title = forms.CharField(label="Or the title of a new one", max_length=MAX_TITLE_CHARS, required=False)
    note = MarkdownField(max_length=MAX_NOTE_CHARS, required=False, help_text="Optional. Visitors see it.")

    def __init__(self, request: HttpRequest, topic: Topic) -> None:
        super().__init__(request.POST or None, initial={"collection": request.session.get("last_collection")})
        self.topic = topic
        self.fields["collection"].queryset = topic.collections.all()  # type: ignore[attr-defined]
        if not topic.collections.exists():
            del self.fields["collection"]
            self.fields["title"].label = "Title of the new collection"

    def clean(self) -> None:
        if title := self.cleaned_data.get("title"):
            new = CollectionForm({"title": title, "position": 0}, instance=Collection(topic=self.topic))
            if not new.is_valid():
                raise forms.ValidationError(new.non_field_errors().as_data())
            self.cleaned_data["collection"] = self.topic.collections.filter(title__iexact=title).first() or new.instance
        elif not (self.errors or self.cleaned_data.get("collection")):
            raise forms.ValidationError("Choose a collection, or give a new one a title.")


@topic_page()
def collection_page(request: HttpRequest, topic: Topic, pk: int) -> HttpResponse:
    """Every button is in one form, so that none loses a note that was typed but not yet saved."""
    collection = get_object_or_404(topic.collections, pk=pk)
    item_forms = _item_forms(request, collection)
    has_mistakes = any(form.errors for form in item_forms)
    if request.method == "POST" and not has_mistakes:
        _save_items(request, collection, [form for form in item_forms if form.is_bound])
        return redirect(request.path + read_search(request.POST)[0].link().rstrip("?") + _anchor(request))
    context = {"collection": collection, "item_forms": item_forms, "has_mistakes": has_mistakes, "help": markdown.HELP}
    return show(request, topic, "curate/collection.html", collection.title, **context, **_offers(request, collection))


@topic_page()
def collect(request: HttpRequest, topic: Topic) -> HttpResponse:
    """Where "Add to a collection" leads, from a resource's page or the list of resources."""
    ids = ids_in(request.GET, "resource")[: Collection.MAX_ITEMS + 1]
    if not (resources := sorted(topic.resources.filter(pk__in=ids), key=lambda resource: ids.index(resource.pk))):
        raise Http404
    form = CollectForm(request, topic)
    if form.is_valid():
        collection = form.cleaned_data["collection"]
        if not collection.pk:
            collection.save()
        request.session["last_collection"] = collection.pk
        _add(request, collection, resources, form.cleaned_data["note"])
        return redirect(address("curate:collection", topic, collection.pk))
    return show(request, topic, "curate/collect.html", "Add to a collection", form=form, resources=resources)


def _item_forms(request: HttpRequest, collection: Collection) -> list[ItemForm]:
    items = list(collection.items.all())
    keepers = keeper_ids(item.resource_id for item in items)
    resources = Resource.objects.only("title", "url", "site", "status").in_bulk(keepers.values())
    return [ItemForm(request, item, at, resources[keepers[item.resource_id]]) for at, item in enumerate(items, 1)]


@transaction.atomic
def _save_items(request: HttpRequest, collection: Collection, item_forms: list[ItemForm]) -> None:
    positions, raised, lowered = {}, ticked(request, "up"), ticked(request, "down")
    for form in item_forms:
        pk = form.item.pk
        if "note" in form.changed_data:
            collection.items.filter(pk=pk).update(note=form.cleaned_data["note"])
        step = (pk in lowered) - (pk in raised)
        if "position" in form.changed_data and form.cleaned_data["position"]:
            positions[pk] = form.cleaned_data["position"] + step
        elif step:
            positions[pk] = form.initial["position"] + step
    move_items(collection, positions)
    if collection.items.filter(pk__in=ticked(request, "remove")).delete()[0]:
        messages.success(request, "It is out of the collection, and still in the catalogue.")
    if resources := list(collection.topic.resources.filter(pk__in=ticked(request, "add"))):
        _add(request, collection, resources)
    if "publish" in request.POST:
        collection.is_published = True
        collection.save(update_fields=["is_published"])
        messages.success(request, f"“{collection}” is published.")
    elif "save" in request.POST:
        messages.success(request, "The order and notes are saved.")


def _add(request: HttpRequest, collection: Collection, resources: list[Resource], note: str = "") -> None:
    try:
        added = add_resources(collection, resources, note)
    except ValueError as error:
        messages.error(request, str(error))
        return
    if added:
        messages.success(request, f"Added to “{collection}”: {added} resource{pluralize(added)}.")
    if held := len(resources) - added:
        messages.warning(request, f"Already in “{collection}”, and left unchanged: {held} resource{pluralize(held)}.")


def _anchor(request: HttpRequest) -> str:
    """Where on the page the curator was at work."""
    moved = ticked(request, "up") + ticked(request, "down")
    return f"#item{moved[0]}" if moved else "#add" if {"add", "find"} & request.POST.keys() else ""


def _offers(request: HttpRequest, collection: Collection) -> dict[str, Any]:
    """What the page's own search finds, each with whether the collection has it."""
    from catalog.search.results import Results

    search = read_search(request.GET, OFFERED_RESULTS, OFFERED_RESULTS)[0]
    found = Results(collection.topic, search).resources if search.text else []
    held = held_ids(collection) if found else set()
    return {"sought": search.text, "offers": [(resource, resource.pk in held) for resource in found]}
