"""The public form. Its answer is the same for what is new, pending, rejected or excluded, so it gives nothing away."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from canon.urls import BadUrl, typed_address, url_key
from catalog.models import Resource, Topic
from crawler.discovery.suggestions import TooMany, suggest

MAX_NOTE_CHARS = 1000


class SuggestionForm(forms.Form):
    url = forms.CharField(
        label="Web address",
        help_text="Of a page or a document that anyone can open.",
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "off", "spellcheck": "false"}),
    )
    note = forms.CharField(
        label="Why does it belong here?",
        help_text="Optional. Only the moderators see this.",
        required=False,
        max_length=MAX_NOTE_CHARS,
        widget=forms.Textarea({"rows": 4}),
    )

    def clean_url(self) -> str:
        try:
            return typed_address(self.cleaned_data["url"])
        except BadUrl as error:
            raise forms.ValidationError(str(error)) from None


@require_http_methods(["GET", "HEAD", "POST"])
def suggest_a_link(request: HttpRequest, slug: str) -> HttpResponse:
    topic = get_object_or_404(Topic, slug=slug)
    form = SuggestionForm(request.POST if request.method == "POST" else None, label_suffix="")
    context = {"topic": topic, "form": form, "thanks": "thanks" in request.GET}
    if not form.is_valid():
        return render(request, "site/suggest.html", context, status=400 if form.is_bound else 200)
    address = form.cleaned_data["url"]
    if listed := Resource.objects.public().filter(addresses__topic=topic, addresses__key=url_key(address)).first():
        return render(request, "site/suggest.html", context | {"listed": listed})
    try:
        suggest(topic, address, form.cleaned_data["note"], request.META.get("REMOTE_ADDR", ""))
    except TooMany as error:
        return render(request, "site/suggest.html", context | {"refusal": error}, status=429)
    return redirect(f"{request.path}?thanks")
