"""A topic's categories: adding, editing, merging and deleting them."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from catalog.exchange.importing import MAX_CATEGORIES
from catalog.models import Category, Topic
from catalog.moderation.categories import filed_under
from crawler import jobs
from crawler.services.categories import dissolve
from crawler.views.base import address, finished_job, show, topic_page
from crawler.views.keywords import WordsField
from crawler.views.setup_wizard import guide


class CommaWordsField(WordsField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace(",", "\n").replace(";", "\n")

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value


class CategoryForm(forms.ModelForm[Category]):
    keywords = CommaWordsField("Keywords", rows=3, help_text="Words that mark a page as belonging here, with commas.")

    class Meta:
        model = Category
        fields = ("name", "description", "keywords", "position")
        help_texts = {
            "description": "A sentence or two. Visitors see it, and pages are filed by it.",
            "position": "Categories are listed from the lowest number to the highest.",
        }
        widgets = {"description": forms.Textarea({"rows": 3})}


@topic_page()
def category_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    position = min((topic.categories.aggregate(last=Max("position"))["last"] or 0) + 1, 2**15 - 1)
    form = CategoryForm(request.POST or None, instance=Category(topic=topic, position=position))
    del form.fields["position"]
    categories = list(topic.categories.all())
    if form.is_bound and len(categories) >= MAX_CATEGORIES:
        form.add_error(None, f"A topic can have {MAX_CATEGORIES} categories.")
    if form.is_valid():
        return _save(request, form)
    counts = _published_counts(topic)
    return show(
        request,
        topic,
        "curate/categories.html",
        "Categories",
        form=form,
        categories=[(category, counts[category.pk]) for category in categories],
        outcome=finished_job(request, topic, dissolve),
        guide=guide(topic, "curate:categories"),
    )


@topic_page()
def edit_category(request: HttpRequest, topic: Topic, pk: int) -> HttpResponse:
    category = get_object_or_404(topic.categories, pk=pk)
    title, back, others = category.name, address("curate:categories", topic), topic.categories.exclude(pk=pk)
    heir = next(
        (other for other in others if "merge" in request.POST and str(other.pk) == request.POST.get("into")), None
    )
    if heir or "delete" in request.POST:
        doing = f"Merging “{category}” into “{heir}”" if heir else f"Deleting “{category}”"
        arguments: dict[str, Any] = {"category_id": pk, "heir_id": heir.pk if heir else None}
        return redirect(jobs.start(topic, dissolve, doing, user=request.user, shown_at=back, **arguments))
    if "merge" in request.POST:
        messages.error(request, "Choose the category to merge it into.")
    form = CategoryForm(request.POST if "save" in request.POST else None, instance=category)
    if form.is_valid():
        return _save(request, form)
    held = filed_under(category).count()
    return show(request, topic, "curate/category.html", title, form=form, others=others, held=held, back=back)


def _published_counts(topic: Topic) -> Counter[int]:
    """As visitors see them: a resource counts under both of its categories."""
    filings = topic.resources.public().order_by().values_list("primary_category", "secondary_category")
    counts = Counter[int]()
    for primary, secondary, count in filings.annotate(Count("pk")):
        counts.update(dict.fromkeys((primary, secondary), count))
    return counts


def _save(request: HttpRequest, form: CategoryForm) -> HttpResponse:
    category = form.save()
    category.topic.revise()
    messages.success(request, f"“{category}” is saved.")
    return redirect(address("curate:categories", category.topic))
