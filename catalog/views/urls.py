from django.contrib.sitemaps import views as sitemap_views
from django.urls import include, path
from django.views.generic import TemplateView

from catalog.views import cameras, counting, downloads, editorial, embeds, feeds, first_pages, maps, oai, pages
from catalog.views.sitemaps import SITEMAPS

app_name = "site"

topic_patterns = [
    path("", pages.topic_home, name="topic"),
    path("search/", pages.search, name="search"),
    path("completions/", pages.completions, name="completions"),
    path("map/pins/", maps.pins, name="pins"),
    path("map/entries/", maps.entries, name="pin-entries"),
    path("cameras/<int:pk>.jpg", cameras.thumbnail, name="thumbnail"),
    path("feed.atom", feeds.feed, name="feed"),
    path("resources/<int:pk>/", pages.resource, name="resource"),
    path("resources/<int:pk>/first-page.jpg", first_pages.first_page, name="first-page"),
    path("resources/<int:pk>/citation.<slug:extension>", downloads.resource_download, name="resource-download"),
    path("download.<slug:extension>", downloads.search_download, name="download"),
    path("oai/", oai.repository, name="oai"),
    path("statistics/", pages.statistics, name="statistics"),
    path("about/", pages.about, name="about"),
    path("pages/<slug:name>/", editorial.info_page, name="page"),
    path("collections/", editorial.collection_list, name="collections"),
    path("collections/<slug:name>/", editorial.collection_page, name="collection"),
    path("embed/search/", embeds.search, name="embed-search"),
    path("embed/collections/<slug:name>/", embeds.collection, name="embed-collection"),
    path("resources/<int:pk>/followed/", counting.followed, name="followed"),
    path("logo.png", pages.logo, name="logo"),
]
urlpatterns = [
    path("", pages.home, name="home"),
    path("topics/<slug:slug>/", include(topic_patterns)),
    path("robots.txt", TemplateView.as_view(template_name="site/robots.txt", content_type="text/plain")),
    path("sitemap.xml", sitemap_views.index, {"sitemaps": SITEMAPS, "sitemap_url_name": "site:section"}, "sitemap"),
    path("sitemap-<slug:section>.xml", sitemap_views.sitemap, {"sitemaps": SITEMAPS}, "section"),
]
