from django.contrib import admin
from django.urls import include, path

from crawler.views.suggest import suggest_a_link
from knowledgebase import first_account

urlpatterns = [
    path("admin/first-account/<token>/", first_account.page, name="first-account"),
    path("admin/", include("crawler.views.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", include("catalog.api.urls")),
    path("api/v1/", include("crawler.api")),
    path("topics/<slug:slug>/suggest/", suggest_a_link, name="suggest"),
    path("", include("catalog.views.urls")),
]
handler400 = "knowledgebase.web.error_views.bad_request"
handler404 = "catalog.views.pages.not_found"
handler500 = "knowledgebase.web.error_views.server_error"
