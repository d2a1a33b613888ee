from django.contrib import admin
from django.urls import include, path

from crawler.suggesting.page import suggest_a_link
from knowledgebase import first_account

urlpatterns = [
    path("admin/first-account/<token>/", first_account.page, name="first-account"),
    path("admin/", include("crawler.curating.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", include("catalog.api.urls")),
    path("api/v1/", include("crawler.api")),
    path("topics/<slug:slug>/suggest/", suggest_a_link, name="suggest"),
    path("", include("catalog.site.urls")),
]
handler400 = "knowledgebase.web.refusals.bad_request"
handler404 = "catalog.site.pages.not_found"
handler500 = "knowledgebase.web.refusals.server_error"
