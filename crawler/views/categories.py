"""A topic's categories: adding, editing, nesting, merging and deleting them."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from catalog.exchange.importing import MAX_CATEGORIES
from catalog.models import Category, Topic
from catalog.models.topic import in_outline_order
from catalog.moderation.categories import check_parent, filed_under, set_parent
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
    under = forms.ModelChoiceField(
        Category.objects.none(),
        label="Subcategory of",
        required=False,
        empty_label="None",
        help_text="Its resources are then found and counted under that category too.",
    )
    field_order = ("name", "under")

    class Meta:
        model = Category
        fields = ("name", "description", "keywords", "position")
        help_texts = {
            "description": "A sentence or two. Visitors see it, and pages are filed by it.",
            "position": "Categories are listed from the lowest number to the highest.",
        }
        widgets = {"description": forms.Textarea({"rows": 3})}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        box: Any = self.fields["under"]
        box.queryset = self.instance.topic.categories.filter(parent=None).exclude(pk=self.instance.pk)
        box.initial = self.instance.parent_id

    def clean_under(self) -> Category | None:
        parent: Category | None = self.cleaned_data["under"]
        check_parent(self.instance, parent)
        return parent


@topic_page()
def category_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    position = min((topic.categories.aggregate(last=Max("position"))["last"] or 0) + 1, 2**15 - 1)
    form = CategoryForm(request.POST or None, instance=Category(topic=topic, position=position))
    del form.fields["position"]
    categories = in_outline_order(topic.categories.all())
    if form.is_bound and len(categories) >= MAX_CATEGORIES:
        form.add_error(None, f"A topic can have {MAX_CATEGORIES} categories.")
    if form.is_valid():
        return _save(request, form)
    counts = _published_counts(topic, categories)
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


def _published_counts(topic: Topic, categories: list[Category]) -> Counter[int]:
    """As visitors see them: a resource counts under both of its categories, and once under each of their parents."""
    parents = {category.pk: category.parent_id for category in categories}
    filings = topic.resources.public().order_by().values_list("primary_category", "secondary_category")
    counts = Counter[int]()
    for primary, secondary, count in filings.annotate(Count("pk")):
        counts.update(
            dict.fromkeys(filter(None, (primary, secondary, parents.get(primary), parents.get(secondary))), count)
        )
    return counts


def _save(request: HttpRequest, form: CategoryForm) -> HttpResponse:
    category = form.save()
    set_parent(category, form.cleaned_data["under"])
    category.topic.revise()
    messages.success(request, f"“{category}” is saved.")
    return redirect(address("curate:categories", category.topic))
