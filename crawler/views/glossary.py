"""The page that explains the words on the curator's and moderators' screens."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


@admin.site.admin_view
def glossary(request: HttpRequest) -> HttpResponse:
    return render(request, "curate/glossary.html", admin.site.each_context(request) | {"title": "Glossary"})
