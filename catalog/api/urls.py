from django.urls import path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView

from catalog.api import docs, geojson, queue, resources, searching, topics

app_name = "api"
urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api:docs")),
    path("docs/", docs.docs, name="docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("topics/", topics.TopicsView.as_view(), name="topics"),
    path("topics/<slug:slug>/", topics.OneTopicView.as_view(), name="topic"),
    path("topics/<slug:slug>/completions/", searching.CompletionsView.as_view(), name="completions"),
    path("topics/<slug:slug>/queue/", queue.QueueView.as_view(), name="queue"),
    path("topics/<slug:slug>/resources/", searching.SearchView.as_view(), name="resources"),
    path("topics/<slug:slug>/resources.geojson", geojson.GeoJsonView.as_view(), name="map"),
    path("topics/<slug:slug>/resources/<int:pk>/", resources.ResourceView.as_view(), name="resource"),
    path("topics/<slug:slug>/resources/<int:pk>/decisions/", resources.DecisionsView.as_view(), name="decisions"),
    path("topics/<slug:slug>/resources/<int:pk>/related/", resources.RelatedView.as_view(), name="related"),
]
